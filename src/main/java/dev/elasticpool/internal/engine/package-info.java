/** Internal. Runs tasks on threads that come and go. It knows nothing of calls. */
package dev.elasticpool.internal.engine;
