package java.util.concurrent.locks;

import java.io.Serializable;
import java.util.concurrent.TimeUnit;

/** Many readers or one writer. A writer may take the read lock; a reader cannot take the write lock. */
public class ReentrantReadWriteLock implements ReadWriteLock, Serializable {
    /** The state has the write holds in its low half and the read holds in its high half. */
    private static final class Sync extends ExclusiveSync {
        private static final int ONE_READ = 1 << 16;
        private static final int MAX_HOLDS = ONE_READ - 1;

        /** Present only while the thread reads, so that a dead lock leaves nothing in any thread. */
        private final ThreadLocal<int[]> ownReads = new ThreadLocal<>();

        Sync(boolean fair) {
            super(fair);
        }

        int exclusiveHolds(int state) {
            return state & MAX_HOLDS;
        }

        boolean reenter(int holds) {
            if (ownHolds() == MAX_HOLDS) throw new Error("Maximum lock count exceeded");
            return super.reenter(holds);
        }

        int allReads() {
            return getState() >>> 16;
        }

        int ownReads() {
            int[] count = ownReads.get();
            if (count == null) ownReads.remove();
            return count == null ? 0 : count[0];
        }

        /** A thread that holds either lock never waits its turn: those ahead would be waiting for it. */
        protected int tryAcquireShared(int unused) {
            boolean othersFirst = fair ? hasQueuedPredecessors() : firstWaiterIsExclusive();
            return (!othersFirst || isHeldExclusively() || ownReads() > 0) && takeRead() ? 1 : -1;
        }

        boolean takeRead() {
            int state;
            do {
                state = getState();
                if (exclusiveHolds(state) != 0 && !isHeldExclusively()) return false;
                if (state >>> 16 == MAX_HOLDS) throw new Error("Maximum lock count exceeded");
            } while (!compareAndSetState(state, state + ONE_READ));
            int[] count = ownReads.get();
            if (count == null) ownReads.set(new int[] {1});
            else count[0]++;
            return true;
        }

        protected boolean tryReleaseShared(int unused) {
            int[] count = ownReads.get();
            if (count == null || --count[0] == 0) ownReads.remove();
            if (count == null) {
                throw new IllegalMonitorStateException("attempt to unlock read lock, not locked by current thread");
            }
            while (true) {
                int state = getState();
                if (compareAndSetState(state, state - ONE_READ)) return state == ONE_READ;
            }
        }
    }

    public static class ReadLock implements Lock, Serializable {
        private final Sync sync;

        protected ReadLock(ReentrantReadWriteLock pair) {
            sync = pair.sync;
        }

        public void lock() {
            sync.acquireShared(1);
        }

        public void lockInterruptibly() throws InterruptedException {
            sync.acquireSharedInterruptibly(1);
        }

        public boolean tryLock() {
            return sync.takeRead();
        }

        public boolean tryLock(long timeout, TimeUnit unit) throws InterruptedException {
            return sync.tryAcquireSharedNanos(1, unit.toNanos(timeout));
        }

        public void unlock() {
            sync.releaseShared(1);
        }

        public Condition newCondition() {
            throw new UnsupportedOperationException();
        }
    }

    public static class WriteLock extends ExclusiveLock {
        protected WriteLock(ReentrantReadWriteLock pair) {
            super(pair.sync);
        }
    }

    private final Sync sync;
    private final ReadLock readLock;
    private final WriteLock writeLock;

    public ReentrantReadWriteLock() {
        this(false);
    }

    public ReentrantReadWriteLock(boolean fair) {
        sync = new Sync(fair);
        readLock = new ReadLock(this);
        writeLock = new WriteLock(this);
    }

    public ReadLock readLock() {
        return readLock;
    }

    public WriteLock writeLock() {
        return writeLock;
    }

    public final boolean isFair() {
        return sync.fair;
    }

    public boolean isWriteLocked() {
        return sync.isLocked();
    }

    public boolean isWriteLockedByCurrentThread() {
        return sync.isHeldExclusively();
    }

    public int getWriteHoldCount() {
        return sync.ownHolds();
    }

    public int getReadHoldCount() {
        return sync.ownReads();
    }

    public int getReadLockCount() {
        return sync.allReads();
    }

    public final boolean hasQueuedThreads() {
        return sync.hasQueuedThreads();
    }

    public final int getQueueLength() {
        return sync.getQueueLength();
    }
}
