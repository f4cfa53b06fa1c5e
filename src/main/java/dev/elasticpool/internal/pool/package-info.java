/** Internal. Puts a pool together: its engine, its gate, its keeper and its reporter. */
package dev.elasticpool.internal.pool;
