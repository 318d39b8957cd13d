package java.util.concurrent;

import java.util.ArrayDeque;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Pairs threads up, in order of arrival, and swaps what they bring. */
final class Rendezvous {
    /** What {@link #meet} returns when nobody came. */
    static final Object NOBODY = new Object();

    enum Role { GIVER, TAKER, EITHER }

    private final class Party {
        final Condition met = lock.newCondition();
        Role role;
        Object brought;
        Object received = NOBODY;
    }

    private final ReentrantLock lock = new ReentrantLock();

    /** None of these can pair with another, so all have one role. */
    private final ArrayDeque<Party> waiting = new ArrayDeque<>();

    /** Pairs only with a thread that is already there. */
    Object meetNow(Role role, Object brought) {
        lock.lock();
        try {
            Party other = waiting.peekFirst();
            if (other == null || other.role == role && role != Role.EITHER) return NOBODY;
            waiting.pollFirst().received = brought;
            other.met.signal();
            return other.brought;
        } finally {
            lock.unlock();
        }
    }

    Object meet(Role role, Object brought, long timeout) throws InterruptedException {
        Party self = new Party();
        self.role = role;
        self.brought = brought;
        lock.lockInterruptibly();
        try {
            self.received = meetNow(role, brought);
            if (self.received == NOBODY) waiting.offerLast(self);
            while (self.received == NOBODY && timeout != 0) timeout = Timeouts.await(self.met, timeout);
        } catch (InterruptedException e) {
            if (self.received == NOBODY) throw e;
            Thread.currentThread().interrupt(); // The swap has happened, and must not be lost.
        } finally {
            if (self.received == NOBODY) waiting.remove(self);
            lock.unlock();
        }
        return self.received;
    }
}
