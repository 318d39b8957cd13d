package java.util.concurrent;

import java.io.Serializable;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/** A count of permits; if fair, they are granted in order of arrival. */
public class Semaphore implements Serializable {
    private static final class Sync extends AbstractQueuedSynchronizer {
        final boolean fair;

        Sync(int permits, boolean fair) {
            this.fair = fair;
            setState(permits);
        }

        int permits() {
            return getState();
        }

        boolean take(int wanted) {
            while (true) {
                int permits = getState();
                if (permits < wanted || compareAndSetState(permits, permits - wanted)) return permits >= wanted;
            }
        }

        int drain() {
            while (true) {
                int permits = getState();
                if (compareAndSetState(permits, 0)) return permits;
            }
        }

        protected int tryAcquireShared(int wanted) {
            return !(fair && hasQueuedPredecessors()) && take(wanted) ? 1 : -1;
        }

        protected boolean tryReleaseShared(int given) {
            while (true) {
                int permits = getState();
                if (permits + given < permits) throw new Error("Maximum permit count exceeded");
                if (compareAndSetState(permits, permits + given)) return true;
            }
        }
    }

    private final Sync sync;

    public Semaphore(int permits) {
        this(permits, false);
    }

    public Semaphore(int permits, boolean fair) {
        sync = new Sync(permits, fair);
    }

    private static int check(int permits) {
        if (permits < 0) throw new IllegalArgumentException();
        return permits;
    }

    public void acquire() throws InterruptedException {
        sync.acquireSharedInterruptibly(1);
    }

    public void acquire(int permits) throws InterruptedException {
        sync.acquireSharedInterruptibly(check(permits));
    }

    public void acquireUninterruptibly() {
        sync.acquireShared(1);
    }

    public void acquireUninterruptibly(int permits) {
        sync.acquireShared(check(permits));
    }

    public boolean tryAcquire() {
        return sync.take(1);
    }

    public boolean tryAcquire(int permits) {
        return sync.take(check(permits));
    }

    public boolean tryAcquire(long timeout, TimeUnit unit) throws InterruptedException {
        return tryAcquire(1, timeout, unit);
    }

    public boolean tryAcquire(int permits, long timeout, TimeUnit unit) throws InterruptedException {
        return sync.tryAcquireSharedNanos(check(permits), unit.toNanos(timeout));
    }

    public void release() {
        sync.releaseShared(1);
    }

    public void release(int permits) {
        sync.releaseShared(check(permits));
    }

    public int availablePermits() {
        return sync.permits();
    }

    public int drainPermits() {
        return sync.drain();
    }

    public boolean isFair() {
        return sync.fair;
    }

    public final boolean hasQueuedThreads() {
        return sync.hasQueuedThreads();
    }

    public final int getQueueLength() {
        return sync.getQueueLength();
    }

    public String toString() {
        return super.toString() + "[Permits = " + availablePermits() + "]";
    }
}
