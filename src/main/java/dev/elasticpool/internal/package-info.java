/** Internal. What every other package may use. */
package dev.elasticpool.internal;
