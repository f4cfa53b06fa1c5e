/** Internal. What people look at and type: the command and the metrics. */
package dev.elasticpool.admin;
