/** Internal. Decides which call runs next, which waits and which is turned away. No threads, no clock. */
package dev.elasticpool.internal.admission;
