package java.util.concurrent.locks;

import java.util.ArrayList;
import java.util.List;
import mbvm.internal.Vm;

/**
 * Threads in order of arrival. A spin lock guards the links, not a monitor, so that comparing
 * {@link ReentrantLock} with {@code synchronized} does not measure {@code synchronized} twice.
 */
final class WaitQueue {
    private static final int GUARD = Vm.fieldOffset(WaitQueue.class, "guard");
    private static final int CLAIMED = Vm.fieldOffset(Waiter.class, "claimed");
    private static final int SPINS_BEFORE_YIELD = 64;

    static final class Waiter {
        final Thread thread = Thread.currentThread();
        final boolean shared;

        /** Set by the waiter before its last attempt, so that a release either lets that succeed or sees this. */
        volatile boolean needsUnpark;

        private volatile int claimed;
        private Waiter previous;
        private Waiter next;

        Waiter(boolean shared) {
            this.shared = shared;
        }

        /** Decides whether a signal, or the waiter's own timeout or interrupt, ends a wait on a condition. */
        boolean claim() {
            return Vm.compareAndSet(this, CLAIMED, 0, 1);
        }

        boolean isClaimed() {
            return claimed != 0;
        }
    }

    volatile Waiter first;
    private Waiter last;
    private volatile int guard;

    private void lock() {
        for (int tries = 0; guard != 0 || !Vm.compareAndSet(this, GUARD, 0, 1); tries++) {
            if (tries < SPINS_BEFORE_YIELD) Thread.onSpinWait();
            else Thread.yield();
        }
    }

    void add(Waiter waiter) {
        lock();
        waiter.previous = last;
        if (last == null) first = waiter;
        else last.next = waiter;
        last = waiter;
        guard = 0;
    }

    void remove(Waiter waiter) {
        lock();
        if (waiter.next == null) last = waiter.previous;
        else waiter.next.previous = waiter.previous;
        if (waiter.previous == null) first = waiter.next;
        else waiter.previous.next = waiter.next;
        guard = 0;
    }

    void wakeFirst() {
        Waiter waiter = first;
        if (waiter != null && waiter.needsUnpark) {
            waiter.needsUnpark = false;
            LockSupport.unpark(waiter.thread);
        }
    }

    List<Thread> threads() {
        List<Thread> threads = new ArrayList<>();
        lock();
        try {
            for (Waiter waiter = first; waiter != null; waiter = waiter.next) threads.add(waiter.thread);
        } finally {
            guard = 0;
        }
        return threads;
    }
}
