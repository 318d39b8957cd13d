package java.util.concurrent;

import java.util.concurrent.locks.Condition;

/** A barrier whose number of parties can change. The phase is negative once it has terminated. */
public class Phaser {
    private final Guard lock = new Guard(false);
    private final Condition advanced = lock.newCondition();
    private volatile int phase;
    private volatile int parties;
    private volatile int arrived;

    public Phaser() {}

    public Phaser(int parties) {
        if (parties < 0 || parties > 0xFFFF) throw new IllegalArgumentException("Illegal number of parties");
        this.parties = parties;
    }

    protected boolean onAdvance(int endedPhase, int registeredParties) {
        return registeredParties == 0;
    }

    public int register() {
        return bulkRegister(1);
    }

    public int bulkRegister(int count) {
        if (count < 0) throw new IllegalArgumentException();
        return lock.get(() -> {
            if (phase >= 0) parties += count;
            return phase;
        });
    }

    public int arrive() {
        return lock.get(() -> arrive(false));
    }

    public int arriveAndDeregister() {
        return lock.get(() -> arrive(true));
    }

    private int arrive(boolean deregister) {
        int current = phase;
        if (current < 0) return current;
        if (arrived == parties) throw new IllegalStateException("Attempted arrival of unregistered party for " + this);
        if (deregister) parties--;
        else arrived++;
        if (arrived == parties) {
            int terminated = onAdvance(current, parties) ? Integer.MIN_VALUE : 0;
            arrived = 0;
            phase = current + 1 & Integer.MAX_VALUE | terminated;
            advanced.signalAll();
        }
        return current;
    }

    public int arriveAndAwaitAdvance() {
        return awaitAdvance(arrive());
    }

    public int awaitAdvance(int from) {
        return from < 0 ? from : lock.get(() -> {
            while (phase == from) advanced.awaitUninterruptibly();
            return phase;
        });
    }

    public void forceTermination() {
        lock.run(() -> {
            phase |= Integer.MIN_VALUE;
            advanced.signalAll();
        });
    }

    public final int getPhase() {
        return phase;
    }

    public boolean isTerminated() {
        return phase < 0;
    }

    public int getRegisteredParties() {
        return parties;
    }

    public int getArrivedParties() {
        return arrived;
    }

    public int getUnarrivedParties() {
        return lock.get(() -> parties - arrived);
    }

    public String toString() {
        return super.toString() + "[phase = " + phase + " parties = " + parties + " arrived = " + arrived + "]";
    }
}
