/**
 * The pools as Dubbo's {@code ThreadPool} extensions, which are selected by name in Dubbo's configuration, and
 * {@code ElasticErrors} for consumers.
 */
package dev.elasticpool;
