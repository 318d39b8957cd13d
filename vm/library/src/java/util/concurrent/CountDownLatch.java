package java.util.concurrent;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/** Opens for good once it has been counted down to zero. */
public class CountDownLatch {
    private static final class Sync extends AbstractQueuedSynchronizer {
        Sync(int count) {
            setState(count);
        }

        int count() {
            return getState();
        }

        protected int tryAcquireShared(int unused) {
            return getState() == 0 ? 1 : -1;
        }

        protected boolean tryReleaseShared(int unused) {
            while (true) {
                int count = getState();
                if (count == 0 || compareAndSetState(count, count - 1)) return count == 1;
            }
        }
    }

    private final Sync sync;

    public CountDownLatch(int count) {
        if (count < 0) throw new IllegalArgumentException("count < 0");
        sync = new Sync(count);
    }

    public void countDown() {
        sync.releaseShared(1);
    }

    public void await() throws InterruptedException {
        sync.acquireSharedInterruptibly(1);
    }

    public boolean await(long timeout, TimeUnit unit) throws InterruptedException {
        return sync.tryAcquireSharedNanos(1, unit.toNanos(timeout));
    }

    public long getCount() {
        return sync.count();
    }

    public String toString() {
        return super.toString() + "[Count = " + getCount() + "]";
    }
}
