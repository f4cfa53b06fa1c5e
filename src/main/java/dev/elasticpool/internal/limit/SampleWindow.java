package dev.elasticpool.internal.limit;

/** Samples added together, until they say enough. */
final class SampleWindow {
    long nanos;
    long served;
    private long runNanos;
    private int samples;
    private double servedSquares;

    void add(Sample sample) {
        nanos += sample.nanos;
        served += sample.served;
        runNanos += sample.runNanos;
        samples++;
        servedSquares += (double) sample.served * (double) sample.served;
    }

    /** Tasks served a second. */
    double throughput() {
        return (double) served * 1e9 / (double) nanos;
    }

    boolean showsNoise() {
        return samples > 1;
    }

    /** The standard error of the throughput, as a share of it, judged by how the samples differ. */
    double noise() {
        double mean = (double) served / samples;
        double variance = Math.max(0, servedSquares - mean * (double) served) / (samples - 1);
        return Math.sqrt(variance / samples) / mean;
    }

    /** How unevenly tasks finished: 1 as if at random, less for even work, more if a few take far longer than most. */
    double dispersion() {
        return noise() * Math.sqrt((double) served);
    }

    /** How many threads the finished tasks would have kept busy for the whole window. */
    double busyThreads() {
        return (double) runNanos / (double) nanos;
    }

    double meanRunNanos() {
        return (double) runNanos / (double) served;
    }
}
