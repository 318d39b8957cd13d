package java.util.concurrent.locks;

import java.util.Collection;
import java.util.Objects;

/** An exclusive lock that its owner can take again; if fair, it is granted in order of arrival. */
public class ReentrantLock extends ExclusiveLock {
    public ReentrantLock() {
        this(false);
    }

    public ReentrantLock(boolean fair) {
        super(new ExclusiveSync(fair));
    }

    public final boolean isFair() {
        return sync.fair;
    }

    public boolean isLocked() {
        return sync.isLocked();
    }

    protected Thread getOwner() {
        return sync.owner();
    }

    protected Collection<Thread> getQueuedThreads() {
        return sync.getQueuedThreads();
    }

    public final boolean hasQueuedThreads() {
        return sync.hasQueuedThreads();
    }

    public final boolean hasQueuedThread(Thread thread) {
        return sync.isQueued(thread);
    }

    public final int getQueueLength() {
        return sync.getQueueLength();
    }

    public boolean hasWaiters(Condition condition) {
        return getWaitQueueLength(condition) > 0;
    }

    public int getWaitQueueLength(Condition condition) {
        if (Objects.requireNonNull(condition) instanceof AbstractQueuedSynchronizer.ConditionObject own) {
            return sync.getWaitQueueLength(own);
        }
        throw new IllegalArgumentException("not owner");
    }
}
