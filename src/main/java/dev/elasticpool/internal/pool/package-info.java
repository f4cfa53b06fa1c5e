/** Internal. The engine and its parts. Nothing here needs Dubbo. */
package dev.elasticpool.internal.pool;
