/** Internal. One call's way, from Dubbo's invoker through the gate to its handler or its error. */
package dev.elasticpool.dubbo.call;
