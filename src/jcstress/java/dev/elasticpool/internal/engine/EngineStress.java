package dev.elasticpool.internal.engine;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;

/** The engine's two-party handshakes, on the real memory model. */
public final class EngineStress {
    private EngineStress() {}

    /** Either the worker sees the task, or the submitter sees the idle worker. */
    @JCStressTest
    @Outcome(id = "1, 0", expect = ACCEPTABLE, desc = "The task ran")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class SubmitAgainstPark {
        private final Rig rig = new Rig(0, false).withWorker();

        @Actor
        public void submitter() {
            rig.submit();
        }

        @Actor
        public void worker() {
            rig.work();
        }

        @Arbiter
        public void outcome(II_Result result) {
            result.r1 = rig.runs.get();
            result.r2 = rig.stranded() ? 1 : 0;
        }
    }

    /** Either the worker stays for the task, or exactly one other is started. */
    @JCStressTest
    @Outcome(id = "1, 0, 0", expect = ACCEPTABLE, desc = "The worker stayed and ran it")
    @Outcome(id = "0, 1, 1", expect = ACCEPTABLE, desc = "The worker left, and another was started")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class SubmitAgainstTimeOut {
        private final Rig rig = new Rig(0, true).withWorker();

        @Actor
        public void submitter() {
            rig.submit();
        }

        @Actor
        public void worker() {
            rig.work();
        }

        @Arbiter
        public void outcome(III_Result result) {
            result.r1 = rig.runs.get();
            result.r2 = rig.starts.get();
            result.r3 = rig.load();
        }
    }

    /** Either the stop finds the task, or the submitter finds the stop. */
    @JCStressTest
    @Outcome(id = "1, 0, 0", expect = ACCEPTABLE, desc = "Refused")
    @Outcome(id = "0, 1, 0", expect = ACCEPTABLE, desc = "Handed back")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class SubmitAgainstStop {
        private final Rig rig = new Rig(0, false).withWorker();

        @Actor
        public void submitter(III_Result result) {
            result.r1 = rig.engine.submit(rig.task) == RefusalReason.SHUT_DOWN ? 1 : 0;
        }

        @Actor
        public void stopper(III_Result result) {
            result.r2 = rig.engine.stop().size();
        }

        @Arbiter
        public void outcome(III_Result result) {
            result.r3 = rig.load();
        }
    }

    /** Of two submitters, one gets the last slot, and one worker is started. */
    @JCStressTest
    @Outcome(id = "1, 0, 1", expect = ACCEPTABLE, desc = "The first won")
    @Outcome(id = "0, 1, 1", expect = ACCEPTABLE, desc = "The second won")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class LastSlot {
        private final Rig rig = new Rig(0, false);

        @Actor
        public void first(III_Result result) {
            result.r1 = rig.engine.submit(rig.task) == null ? 1 : 0;
        }

        @Actor
        public void second(III_Result result) {
            result.r2 = rig.engine.submit(rig.task) == null ? 1 : 0;
        }

        @Arbiter
        public void outcome(III_Result result) {
            result.r3 = rig.starts.get();
        }
    }

    /** Whichever comes last terminates the pool, once. */
    @JCStressTest
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "Terminated once")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class ShutdownAgainstLastWorkerLeaving {
        private final Rig rig = new Rig(0, true).withWorker();

        @Actor
        public void closer() {
            rig.engine.shutdown();
        }

        @Actor
        public void worker() {
            rig.work();
        }

        @Arbiter
        public void outcome(I_Result result) {
            result.r1 = rig.terminations.get();
        }
    }
}
