/**
 * The executor, its builder and its statistics. Nothing here needs Dubbo.
 *
 * <p>The API is {@link dev.elasticpool.executor.ElasticExecutor}, {@link
 * dev.elasticpool.executor.ElasticExecutorBuilder} and {@link dev.elasticpool.executor.PoolStatistics}. Types in
 * other packages are public only so that Dubbo or another of our packages can reach them.
 */
package dev.elasticpool.executor;
