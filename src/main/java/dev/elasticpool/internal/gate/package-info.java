/** Internal. The one way in for a provider's calls: it acts on the scheduler's decisions with the engine's threads. */
package dev.elasticpool.internal.gate;
