package dev.elasticpool.internal.limit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/** Internal. {@code adaptive-policy=auto}: under overload, finds about the fewest threads that keep the throughput. */
public final class AutoRule extends SizingRule {
    /*
     * Too many threads cost efficiency and too few cause outages, so the pool starts open, and the rule acts only while
     * it is saturated. Below that, throughput is just the arrival rate, and says nothing about the size.
     *
     * When saturated, threads that queue for something (a CPU, a lock, a connection) look the same from outside as
     * threads whose downstream has slowed. The first needs fewer threads and the second more. Only an experiment tells
     * them apart, so every change is a trial: move the limit, measure one window, and keep or undo it. Run times only
     * choose when to try and how far; throughput alone decides.
     *
     * The cycle: accept() gathers samples into a window. Between trials, observe() reads it and may start one; during a
     * trial, judgeCut() or judgeRaise() goes further or restores the limit. A stall or a long calm leads to open().
     */

    private static final int OPEN = Integer.MAX_VALUE;
    private static final long INTERVAL_NANOS = MILLISECONDS.toNanos(100);

    /** The least time without a finished task that counts as a stall. Slow handlers get two run times. */
    private static final long STALL_NANOS = MILLISECONDS.toNanos(300);

    /** How long a limit outlasts the overload: enough to carry it from one burst to the next. */
    private static final long CALM_NANOS = SECONDS.toNanos(60);

    /** A window lasts until its throughput is known to within this share, or until the longer time. */
    private static final double PRECISION = 0.04;

    private static final long MIN_WINDOW_NANOS = MILLISECONDS.toNanos(700);
    private static final long LONG_WINDOW_NANOS = SECONDS.toNanos(3);

    /** Tasks to average for the quickest run time. Few, so that it is caught before an overload builds up. */
    private static final int QUICKEST_TASKS = 32;

    /** Tasks that take this many times their quickest are probably queueing for something. */
    private static final double INFLATED = 2;

    /** A small trial's size: the smallest that stands out from a window's noise. */
    private static final double STEP = 0.25;

    /** The share of a change that throughput must follow to show that threads matter. Doubt favours more threads. */
    private static final double FOLLOWS = 0.3;

    /** A cut that throughput follows by this share leaves no doubt that the tasks were not queueing. */
    private static final double CLEARLY_FOLLOWS = 0.7;

    /** If finished tasks account for less than this share of the threads' time, slow ones are still piling up. */
    private static final double ACCOUNTED = 0.8;

    /** A window this far from the ones before means that the work has changed. */
    private static final double SHIFT = 1.5;

    /** A running mean follows about this many values. */
    private static final int SMOOTHING = 3;

    /** The most that one cut divides the limit by, since the quickest run time that it aims at may be out of date. */
    private static final double LONGEST_STRIDE = 3;

    /** A failed cut multiplies the quickest run time by this, so that slower work soon stops looking inflated. */
    private static final double RELAX = 2;

    /** The same, when throughput {@link #CLEARLY_FOLLOWS clearly followed} the cut. */
    private static final double RELAX_CLEARLY = 4;

    /** The most windows between trials. A failed cut costs throughput, and a failed raise only some latency. */
    private static final int LONGEST_CUT_BACKOFF = 32;

    private static final int LONGEST_RAISE_BACKOFF = 8;

    /** The limit to go back to if the trial in progress fails, or 0 between trials. */
    private int beforeTrial;

    /** Throughput and run time at the last limit that was kept. */
    private double throughput;

    private double runNanos;
    private double quickestNanos = Double.MAX_VALUE;
    private SampleWindow window = new SampleWindow();
    private SampleWindow recent = new SampleWindow();
    private int saturatedWindows;

    /** The running mean of {@link SampleWindow#dispersion()}, or 0 before an overload's first window. */
    private double dispersion;

    /** Whether a window has been dropped since the limit last moved. */
    private boolean droppedWindow;

    /** Whether the last window was far below (-1) or above (1) the throughput, and awaits a second. */
    private int lastShift;

    private final Saturation saturation = new Saturation(INTERVAL_NANOS);
    private final TrialBackoff cuts = new TrialBackoff(LONGEST_CUT_BACKOFF);
    private final TrialBackoff raises = new TrialBackoff(LONGEST_RAISE_BACKOFF);

    public AutoRule() {
        super(INTERVAL_NANOS, OPEN, "open: no lower limit has been tried");
    }

    @Override
    public void accept(Sample sample) {
        // Later in an overload, a lucky few tasks would pass for the quickest, so whole windows take over.
        if (throughput == 0 || !sample.isSaturated()) {
            trackQuickest(sample);
        }
        int current = sample.clamp(limit);
        boolean usable = saturation.accept(sample, current);
        long calmNanos = sample.isSaturated() ? 0 : saturation.calmNanos();
        if (!sample.isSaturated()) {
            saturatedWindows = 0;
        }
        if (calmNanos >= LONG_WINDOW_NANOS) {
            raises.makeDue(); // The next load may be of another kind, and healthy.
        }

        if (limit != OPEN && saturation.silentNanos() >= Math.max(STALL_NANOS, (long) (2 * runNanos))) {
            open("open: tasks waited and none finished");
        } else if (calmNanos >= CALM_NANOS) {
            open("open: the overload ended");
        } else if (usable) {
            window.add(sample);
            if (isComplete(current)) {
                endWindow(current, sample);
            }
        }
    }

    private void trackQuickest(Sample sample) {
        recent.add(sample);
        if (recent.served >= QUICKEST_TASKS) {
            quickestNanos = Math.min(quickestNanos, recent.meanRunNanos());
            recent = new SampleWindow();
        }
    }

    /**
     * Each thread must have had a turn, which by Little's law makes the window at least one run time long. The first
     * window, and the large changes that end an outage, can bear more noise, and so are judged sooner.
     */
    private boolean isComplete(int current) {
        if (window.served < current || window.nanos < MIN_WINDOW_NANOS || !window.showsNoise()) {
            return false;
        }
        if (window.nanos >= LONG_WINDOW_NANOS) {
            return true;
        }
        if (isErratic()) {
            return false;
        }
        double change = beforeTrial == 0 ? STEP : Math.abs((double) current / beforeTrial - 1);
        double slack = throughput == 0 ? 2 : Math.max(1, change / STEP);
        return window.noise() <= slack * PRECISION || (beforeTrial < current && clearlyFell(window));
    }

    /** Whether throughput is far down even with three standard errors added. */
    private boolean clearlyFell(SampleWindow seen) {
        return seen.throughput() * (1 + 3 * seen.noise()) * SHIFT < throughput;
    }

    /** Whether a few tasks take far longer than the rest, which makes a short window look surer than it is. */
    private boolean isErratic() {
        return dispersion > 1;
    }

    private void endWindow(int current, Sample bounds) {
        SampleWindow full = window;
        window = new SampleWindow();
        dispersion += (full.dispersion() - dispersion) / (dispersion == 0 ? 1 : SMOOTHING);
        if (isErratic() && !droppedWindow && full.busyThreads() < ACCOUNTED * current) {
            droppedWindow = true; // The quick tasks finish first, and flatter this window.
        } else {
            decide(full, current, bounds);
        }
    }

    private void decide(SampleWindow full, int current, Sample bounds) {
        int before = beforeTrial == 0 ? current : bounds.clamp(beforeTrial);
        beforeTrial = 0;
        quickestNanos = Math.min(quickestNanos, full.meanRunNanos());
        if (before == current) {
            observe(full, current, bounds);
            return;
        }
        // How much of the change in threads the throughput followed: 1 if threads are the bottleneck, 0 if not.
        double followed = (full.throughput() / throughput - 1) / ((double) current / before - 1);
        if (current < before) {
            judgeCut(full, followed, before, current, bounds);
        } else {
            judgeRaise(full, followed, before, current, bounds);
        }
    }

    private void judgeCut(SampleWindow full, double followed, int before, int current, Sample bounds) {
        if (followed < FOLLOWS) {
            cuts.succeeded();
            throughput = Math.max(throughput, (throughput + full.throughput()) / 2);
            runNanos = full.meanRunNanos();
            // Stride towards twice the threads that the quickest run time would need, and step from there.
            double stride = Math.max(current / LONGEST_STRIDE, 2 * throughput * quickestNanos / 1e9);
            tryLimit(Math.min(stride, current * (1 - STEP)), current, bounds, "lowered: throughput held with fewer");
        } else {
            cuts.failed();
            // The work may really have become slower.
            quickestNanos = Math.min(runNanos, quickestNanos * (followed > CLEARLY_FOLLOWS ? RELAX_CLEARLY : RELAX));
            set(before, bounds, "restored: fewer threads served less");
        }
    }

    private void judgeRaise(SampleWindow full, double followed, int before, int current, Sample bounds) {
        if (followed > FOLLOWS) {
            raises.succeeded();
            throughput = full.throughput();
            runNanos = full.meanRunNanos();
            tryLimit(current * 2.0, current, bounds, "raised: more threads served more");
        } else {
            raises.failed();
            if (followed < -FOLLOWS && !isErratic()) {
                // The work became slower during the trial, which so proved nothing.
                throughput = full.throughput();
                raises.makeDue();
            }
            set(before, bounds, "restored: more threads served no more");
        }
    }

    /** Handles a window between trials. */
    private void observe(SampleWindow full, int current, Sample bounds) {
        boolean fell = full.throughput() * SHIFT < throughput;
        int shift = fell ? -1 : full.throughput() > throughput * SHIFT ? 1 : 0;
        if (isErratic() && throughput > 0 && shift != 0 && shift != lastShift) {
            lastShift = shift;
            return;
        }
        lastShift = 0;
        if (shift != 0) {
            throughput = full.throughput();
            cuts.makeDue();
            raises.makeDue();
        } else if (!isErratic() && full.throughput() < throughput * (1 - 3 * Math.max(PRECISION, full.noise()))) {
            // A smaller fall, but beyond the noise: a raise must not be held to the old throughput.
            throughput = full.throughput();
            raises.makeDue();
        } else {
            throughput += (full.throughput() - throughput) / SMOOTHING;
        }
        runNanos = full.meanRunNanos();
        saturatedWindows++;
        boolean cutDue = cuts.tick();
        boolean raiseDue = raises.tick();

        if (raiseDue && current < bounds.ceiling) {
            double higher = fell ? current * 2.0 : Math.ceil(current * (1 + STEP));
            tryLimit(higher, current, bounds, "raised: trying whether more threads serve more");
        } else if (cutDue && runNanos > INFLATED * quickestNanos) {
            double cut = runNanos > 2 * INFLATED * quickestNanos ? 2 * STEP : STEP;
            tryLimit(current * (1 - cut), current, bounds, "lowered: tasks slowed down as threads were added");
        } else if (cutDue && saturatedWindows >= LONGEST_CUT_BACKOFF) {
            // An overload that began at full strength never showed how quick its tasks can be.
            saturatedWindows = 0;
            tryLimit(current * (1 - STEP), current, bounds, "lowered: trying whether fewer threads serve as much");
        }
    }

    private void tryLimit(double wanted, int current, Sample bounds, String why) {
        int next = bounds.clamp(Math.round(wanted));
        if (next != current) {
            beforeTrial = current;
            set(next, bounds, why);
        }
    }

    private void set(int next, Sample bounds, String why) {
        limit = next >= bounds.ceiling ? OPEN : next;
        reason = why;
        saturation.limitMoved();
        droppedWindow = false;
    }

    private void open(String why) {
        if (limit != OPEN) {
            limit = OPEN;
            reason = why;
        }
        beforeTrial = 0;
        throughput = 0;
        dispersion = 0;
        droppedWindow = false;
        window = new SampleWindow();
        saturation.limitMoved();
    }

    @Override
    public boolean isAtRest(Sample idle) {
        return limit == OPEN && beforeTrial == 0;
    }
}
