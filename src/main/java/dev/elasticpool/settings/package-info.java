/** Internal. One table of keys. Text becomes layers, and layers become the values in force. Pure, and free of Dubbo. */
package dev.elasticpool.settings;
