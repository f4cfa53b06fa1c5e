/** Internal. Pure rules: samples in, a limit or a verdict out. They have no threads and no clock. */
package dev.elasticpool.internal.policy;
