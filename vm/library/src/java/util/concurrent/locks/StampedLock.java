package java.util.concurrent.locks;

import java.io.Serializable;
import java.util.concurrent.TimeUnit;

/** A read-write lock with optimistic reads and no owner. A stamp is a version with a mode in its low bits. */
public class StampedLock implements Serializable {
    private static final int OPTIMISTIC = 1, READ = 2, WRITE = 3, MODE = 3;

    /** Added to the version when a writer enters and when it leaves, so that this bit is set in between. */
    private static final int WRITING = 4;

    /** The state is the number of readers, or -1 for a writer. */
    private final class Sync extends AbstractQueuedSynchronizer {
        /** Becomes the writer if there are exactly so many readers. */
        protected boolean tryAcquire(int readers) {
            if (!compareAndSetState(readers, -1)) return false;
            version += WRITING;
            return true;
        }

        protected boolean tryRelease(int readers) {
            version += WRITING;
            setState(readers);
            return true;
        }

        protected int tryAcquireShared(int unused) {
            return !firstWaiterIsExclusive() && takeRead() ? 1 : -1;
        }

        boolean takeRead() {
            while (true) {
                int readers = getState();
                if (readers < 0 || compareAndSetState(readers, readers + 1)) return readers >= 0;
            }
        }

        protected boolean tryReleaseShared(int unused) {
            while (true) {
                int readers = getState();
                if (readers <= 0) throw new IllegalMonitorStateException();
                if (compareAndSetState(readers, readers - 1)) return readers == 1;
            }
        }
    }

    private final Sync sync = new Sync();
    private volatile long version;

    public StampedLock() {}

    private long stampIf(boolean acquired, int mode) {
        return acquired ? version | mode : 0;
    }

    public long writeLock() {
        sync.acquire(0);
        return version | WRITE;
    }

    public long readLock() {
        sync.acquireShared(1);
        return version | READ;
    }

    public long tryWriteLock() {
        return stampIf(sync.tryAcquire(0), WRITE);
    }

    public long tryWriteLock(long timeout, TimeUnit unit) throws InterruptedException {
        return stampIf(sync.tryAcquireNanos(0, unit.toNanos(timeout)), WRITE);
    }

    public long tryReadLock() {
        return stampIf(sync.takeRead(), READ);
    }

    public long tryReadLock(long timeout, TimeUnit unit) throws InterruptedException {
        return stampIf(sync.tryAcquireSharedNanos(1, unit.toNanos(timeout)), READ);
    }

    public long tryOptimisticRead() {
        long seen = version;
        return (seen & WRITING) == 0 ? seen | OPTIMISTIC : 0;
    }

    /** Relies on the VM never moving the caller's earlier loads below a volatile one. */
    public boolean validate(long stamp) {
        return stamp != 0 && (stamp & ~MODE) == version;
    }

    public long tryConvertToWriteLock(long stamp) {
        if (!validate(stamp)) return 0;
        if ((stamp & MODE) == WRITE) return stamp;
        if (!sync.tryAcquire((stamp & MODE) == READ ? 1 : 0)) return 0;
        if (version == (stamp & ~MODE) + WRITING) return version | WRITE;
        sync.release(0); // Another writer came and went since the stamp was validated.
        return 0;
    }

    public void unlockWrite(long stamp) {
        if (stamp != (version | WRITE)) throw new IllegalMonitorStateException();
        sync.release(0);
    }

    public void unlockRead(long stamp) {
        if (stamp != (version | READ)) throw new IllegalMonitorStateException();
        sync.releaseShared(1);
    }

    public void unlock(long stamp) {
        if ((stamp & MODE) == WRITE) unlockWrite(stamp);
        else unlockRead(stamp);
    }

    public boolean isWriteLocked() {
        return sync.getState() < 0;
    }

    public boolean isReadLocked() {
        return sync.getState() > 0;
    }

    public int getReadLockCount() {
        return Math.max(sync.getState(), 0);
    }
}
