/** Internal. Rules from what was seen to a limit. No threads, no clock. */
package dev.elasticpool.internal.limit;
