/** Internal. What people look at and type: the command, the metrics and the MBeans. */
package dev.elasticpool.admin;
