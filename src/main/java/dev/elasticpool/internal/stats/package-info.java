/** Internal. Counts and times what became of tasks and calls. */
package dev.elasticpool.internal.stats;
