/** Internal. What the jar does on a consumer: it tells a call that was not run from one that failed. */
package dev.elasticpool.dubbo.consumer;
