/** Internal. Builds pools for Dubbo, and follows their ports, services and rules. */
package dev.elasticpool.dubbo.export;
