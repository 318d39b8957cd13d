package java.util.concurrent.locks;

/** The state of a reentrant exclusive lock: its owner's number of holds. */
class ExclusiveSync extends AbstractQueuedSynchronizer {
    final boolean fair;

    ExclusiveSync(boolean fair) {
        this.fair = fair;
    }

    protected final boolean tryAcquire(int holds) {
        return take(holds, fair);
    }

    final boolean take(int holds, boolean inTurn) {
        if (getState() != 0) return reenter(holds);
        if (inTurn && hasQueuedPredecessors() || !compareAndSetState(0, holds)) return false;
        setExclusiveOwnerThread(Thread.currentThread());
        return true;
    }

    boolean reenter(int holds) {
        if (!isHeldExclusively()) return false;
        if (getState() + holds < 0) throw new Error("Maximum lock count exceeded");
        setState(getState() + holds);
        return true;
    }

    protected final boolean tryRelease(int holds) {
        if (!isHeldExclusively()) throw new IllegalMonitorStateException();
        int left = getState() - holds;
        boolean free = exclusiveHolds(left) == 0;
        if (free) setExclusiveOwnerThread(null);
        setState(left);
        return free;
    }

    int exclusiveHolds(int state) {
        return state;
    }

    protected final boolean isHeldExclusively() {
        return getExclusiveOwnerThread() == Thread.currentThread();
    }

    final boolean isLocked() {
        return exclusiveHolds(getState()) != 0;
    }

    final int ownHolds() {
        return isHeldExclusively() ? exclusiveHolds(getState()) : 0;
    }

    final Thread owner() {
        return isLocked() ? getExclusiveOwnerThread() : null;
    }
}
