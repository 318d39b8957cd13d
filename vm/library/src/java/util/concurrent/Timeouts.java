package java.util.concurrent;

import java.util.concurrent.locks.Condition;
import mbvm.internal.Vm;

/** Lets one method serve a timed wait and an untimed one: a timeout is nanoseconds, or {@link #NONE}. */
final class Timeouts {
    static final long NONE = Vm.FOREVER;

    private Timeouts() {}

    static long of(long amount, TimeUnit unit) {
        return Math.max(unit.toNanos(amount), 0);
    }

    /** Waits once, and returns what is left of the timeout. */
    static long await(Condition condition, long timeout) throws InterruptedException {
        if (timeout != NONE) return Math.max(condition.awaitNanos(timeout), 0);
        condition.await();
        return NONE;
    }

    /** Calls an interruptible operation until it completes, and leaves any interrupt pending. */
    static void uninterruptibly(Interruptible operation) {
        boolean interrupted = false;
        while (true) {
            try {
                operation.run();
                break;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
    }

    interface Interruptible {
        void run() throws InterruptedException;
    }
}
