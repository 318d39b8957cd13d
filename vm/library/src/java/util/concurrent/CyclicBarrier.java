package java.util.concurrent;

import java.util.concurrent.locks.Condition;

/** Holds threads until a fixed number have arrived, then starts over. */
public class CyclicBarrier {
    private static final class Round {
        int arrived;
        boolean broken;
    }

    private static final int TIMED_OUT = -1;

    private final Guard lock = new Guard(false);
    private final Condition roundEnded = lock.newCondition();
    private final int parties;
    private final Runnable action;
    private Round round = new Round();

    public CyclicBarrier(int parties) {
        this(parties, null);
    }

    public CyclicBarrier(int parties, Runnable action) {
        if (parties <= 0) throw new IllegalArgumentException();
        this.parties = parties;
        this.action = action;
    }

    public int await() throws InterruptedException, BrokenBarrierException {
        return arrive(Timeouts.NONE);
    }

    public int await(long timeout, TimeUnit unit)
            throws InterruptedException, BrokenBarrierException, TimeoutException {
        int index = arrive(Timeouts.of(timeout, unit));
        if (index == TIMED_OUT) throw new TimeoutException();
        return index;
    }

    private int arrive(long timeout) throws InterruptedException, BrokenBarrierException {
        lock.lock();
        Round mine = round;
        int index = parties - ++mine.arrived;
        try {
            if (!mine.broken && Thread.interrupted()) throw new InterruptedException();
            if (!mine.broken && index == 0) {
                if (action != null) action.run();
                startRound();
            }
            while (round == mine && !mine.broken) {
                if (timeout == 0) return TIMED_OUT;
                try {
                    timeout = Timeouts.await(roundEnded, timeout);
                } catch (InterruptedException e) {
                    if (round == mine && !mine.broken) throw e;
                    Thread.currentThread().interrupt(); // Too late to matter to this round.
                }
            }
            if (mine.broken) throw new BrokenBarrierException();
            return index;
        } finally {
            if (round == mine) breakRound(); // Whoever leaves an unfinished round breaks it.
            lock.unlock();
        }
    }

    private void startRound() {
        round = new Round();
        roundEnded.signalAll();
    }

    private void breakRound() {
        round.broken = true;
        round.arrived = 0;
        roundEnded.signalAll();
    }

    public void reset() {
        lock.run(() -> {
            breakRound();
            startRound();
        });
    }

    public int getParties() {
        return parties;
    }

    public int getNumberWaiting() {
        return lock.get(() -> round.arrived);
    }

    public boolean isBroken() {
        return lock.get(() -> round.broken);
    }
}
