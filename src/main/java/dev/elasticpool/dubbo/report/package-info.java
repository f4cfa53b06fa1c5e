/** Internal. Says what a pool is doing: snapshots, the log of an overload, and stack dumps. */
package dev.elasticpool.dubbo.report;
