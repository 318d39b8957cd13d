package java.util.concurrent.locks;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import mbvm.internal.Vm;

/**
 * An {@code int} of state and a queue of the threads that wait for it to change. Only the first
 * in the queue retries; a newcomer may overtake it unless the subclass forbids that.
 */
public abstract class AbstractQueuedSynchronizer extends AbstractOwnableSynchronizer {
    private static final int STATE = Vm.fieldOffset(AbstractQueuedSynchronizer.class, "state");

    /** How often the first waiter retries before it parks. */
    private static final int SPINS = 32;

    private final WaitQueue queue = new WaitQueue();
    private volatile int state;

    protected AbstractQueuedSynchronizer() {}

    protected final int getState() {
        return state;
    }

    protected final void setState(int value) {
        state = value;
    }

    protected final boolean compareAndSetState(int expected, int value) {
        return Vm.compareAndSet(this, STATE, expected, value);
    }

    protected boolean tryAcquire(int amount) {
        throw new UnsupportedOperationException();
    }

    protected boolean tryRelease(int amount) {
        throw new UnsupportedOperationException();
    }

    protected int tryAcquireShared(int amount) {
        throw new UnsupportedOperationException();
    }

    protected boolean tryReleaseShared(int amount) {
        throw new UnsupportedOperationException();
    }

    protected boolean isHeldExclusively() {
        throw new UnsupportedOperationException();
    }

    public final void acquire(int amount) {
        if (!tryAcquire(amount)) enqueueAndWait(false, amount, false, Vm.FOREVER);
    }

    public final void acquireShared(int amount) {
        if (tryAcquireShared(amount) < 0) enqueueAndWait(true, amount, false, Vm.FOREVER);
    }

    public final void acquireInterruptibly(int amount) throws InterruptedException {
        acquireOrGiveUp(false, amount, Vm.FOREVER);
    }

    public final void acquireSharedInterruptibly(int amount) throws InterruptedException {
        acquireOrGiveUp(true, amount, Vm.FOREVER);
    }

    public final boolean tryAcquireNanos(int amount, long nanos) throws InterruptedException {
        return acquireOrGiveUp(false, amount, Math.max(nanos, 0));
    }

    public final boolean tryAcquireSharedNanos(int amount, long nanos) throws InterruptedException {
        return acquireOrGiveUp(true, amount, Math.max(nanos, 0));
    }

    public final boolean release(int amount) {
        boolean free = tryRelease(amount);
        if (free) queue.wakeFirst();
        return free;
    }

    public final boolean releaseShared(int amount) {
        boolean free = tryReleaseShared(amount);
        if (free) queue.wakeFirst();
        return free;
    }

    private boolean attempt(boolean shared, int amount) {
        return shared ? tryAcquireShared(amount) >= 0 : tryAcquire(amount);
    }

    private boolean acquireOrGiveUp(boolean shared, int amount, long nanos) throws InterruptedException {
        checkInterrupt();
        if (attempt(shared, amount) || nanos != 0 && enqueueAndWait(shared, amount, true, nanos)) return true;
        checkInterrupt();
        return false;
    }

    private static void checkInterrupt() throws InterruptedException {
        if (Thread.interrupted()) throw new InterruptedException();
    }

    private boolean enqueueAndWait(boolean shared, int amount, boolean interruptible, long nanos) {
        WaitQueue.Waiter waiter = new WaitQueue.Waiter(shared);
        queue.add(waiter);
        return waitInQueue(waiter, amount, interruptible, nanos);
    }

    /** Returns whether it acquired. An interrupt that came meanwhile is pending again afterwards. */
    private boolean waitInQueue(WaitQueue.Waiter waiter, int amount, boolean interruptible, long nanos) {
        long start = nanos == Vm.FOREVER ? 0 : System.nanoTime();
        boolean acquired = false, interrupted = false;
        try {
            for (int spins = SPINS; ; ) {
                boolean first = queue.first == waiter;
                if (first && attempt(waiter.shared, amount)) return acquired = true;
                if (first && spins-- > 0) {
                    Thread.onSpinWait();
                } else if (!waiter.needsUnpark) {
                    waiter.needsUnpark = true;
                } else {
                    if (!parkUntil(start, nanos)) return false;
                    interrupted |= Thread.interrupted();
                    if (interrupted && interruptible) return false;
                }
            }
        } finally {
            queue.remove(waiter);
            // The next may share what this one got, or is owed a wake-up that this one did not use.
            if (waiter.shared || !acquired) queue.wakeFirst();
            if (interrupted) waiter.thread.interrupt();
        }
    }

    /** Parks once, or returns false if the time is up. */
    private static boolean parkUntil(long start, long nanos) {
        long left = nanos == Vm.FOREVER ? nanos : Math.max(nanos - (System.nanoTime() - start), 0);
        if (left != 0) Vm.park(left);
        return left != 0;
    }

    public final boolean hasQueuedThreads() {
        return queue.first != null;
    }

    public final boolean hasQueuedPredecessors() {
        WaitQueue.Waiter first = queue.first;
        return first != null && first.thread != Thread.currentThread();
    }

    final boolean firstWaiterIsExclusive() {
        WaitQueue.Waiter first = queue.first;
        return first != null && !first.shared;
    }

    public final Collection<Thread> getQueuedThreads() {
        return queue.threads();
    }

    public final int getQueueLength() {
        return queue.threads().size();
    }

    public final boolean isQueued(Thread thread) {
        return queue.threads().contains(Objects.requireNonNull(thread));
    }

    public final boolean hasWaiters(ConditionObject condition) {
        return getWaitQueueLength(condition) > 0;
    }

    public final int getWaitQueueLength(ConditionObject condition) {
        if (condition.synchronizer() != this) throw new IllegalArgumentException("Not owner");
        condition.checkHeld();
        int count = 0;
        for (WaitQueue.Waiter waiter : condition.waiters) count += waiter.isClaimed() ? 0 : 1;
        return count;
    }

    /** A signal moves a waiter, still parked, to the synchronizer's queue. */
    public class ConditionObject implements Condition, Serializable {
        /** Guarded by the synchronizer. */
        private final ArrayDeque<WaitQueue.Waiter> waiters = new ArrayDeque<>();

        public ConditionObject() {}

        private AbstractQueuedSynchronizer synchronizer() {
            return AbstractQueuedSynchronizer.this;
        }

        private void checkHeld() {
            if (!isHeldExclusively()) throw new IllegalMonitorStateException();
        }

        public final void signal() {
            checkHeld();
            while (!waiters.isEmpty() && !transfer(waiters.pollFirst())) {}
        }

        public final void signalAll() {
            checkHeld();
            while (!waiters.isEmpty()) transfer(waiters.pollFirst());
        }

        private boolean transfer(WaitQueue.Waiter waiter) {
            boolean claimed = waiter.claim();
            if (claimed) queue.add(waiter);
            return claimed;
        }

        public final void await() throws InterruptedException {
            awaitOrGiveUp(Vm.FOREVER);
        }

        public final boolean await(long timeout, TimeUnit unit) throws InterruptedException {
            return awaitOrGiveUp(Math.max(unit.toNanos(timeout), 0));
        }

        public final long awaitNanos(long nanos) throws InterruptedException {
            long start = System.nanoTime(), timeout = Math.max(nanos, 0);
            awaitOrGiveUp(timeout);
            return timeout - (System.nanoTime() - start);
        }

        public final void awaitUninterruptibly() {
            awaitSignal(false, Vm.FOREVER);
        }

        private boolean awaitOrGiveUp(long nanos) throws InterruptedException {
            checkInterrupt();
            if (awaitSignal(true, nanos)) return true;
            checkInterrupt();
            return false;
        }

        /** Returns whether a signal ended the wait. */
        private boolean awaitSignal(boolean interruptible, long nanos) {
            checkHeld();
            WaitQueue.Waiter waiter = new WaitQueue.Waiter(false);
            waiter.needsUnpark = true;
            waiters.offerLast(waiter);
            int holds = state;
            release(holds);
            long start = nanos == Vm.FOREVER ? 0 : System.nanoTime();
            boolean gaveUp = false, interrupted = false;
            while (!waiter.isClaimed()) {
                boolean inTime = parkUntil(start, nanos);
                interrupted |= Thread.interrupted();
                if (!inTime || interrupted && interruptible) gaveUp = transfer(waiter);
            }
            waitInQueue(waiter, holds, false, Vm.FOREVER);
            if (gaveUp) waiters.remove(waiter);
            if (interrupted) waiter.thread.interrupt();
            return !gaveUp;
        }
    }
}
