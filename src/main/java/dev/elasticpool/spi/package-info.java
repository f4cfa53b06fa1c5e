/** Internal. The classes that Dubbo loads by name, other than the pools and the command. They hold no logic. */
package dev.elasticpool.spi;
