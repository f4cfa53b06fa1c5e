/** Internal. What differs between Dubbo's releases, and each workaround, with its versions and when it can go. */
package dev.elasticpool.dubbo.compat;
