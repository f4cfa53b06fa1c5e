/** Internal. Decides which call runs next, which waits and which is turned away. No Dubbo, no threads, no clock. */
package dev.elasticpool.internal.calls;
