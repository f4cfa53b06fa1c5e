/** Internal. Builds pools for Dubbo, follows their services and rules, and stands between a call and its filters. */
package dev.elasticpool.dubbo;
