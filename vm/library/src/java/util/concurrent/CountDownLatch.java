package java.util.concurrent;

import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import mbvm.internal.Vm;

/**
 * A gate that opens for good once it has been counted down to zero. The thread that opens it wakes every waiter
 * itself: if each woke the next, those that had passed would keep the processors from the rest.
 */
public class CountDownLatch {
    private final AtomicInteger count;

    /** Guarded by itself. A waiter joins it before it reads the count, and the opener reads it after writing zero. */
    private final ArrayList<Thread> waiters = new ArrayList<>();

    public CountDownLatch(int count) {
        if (count < 0) throw new IllegalArgumentException("count < 0");
        this.count = new AtomicInteger(count);
    }

    public void countDown() {
        int before;
        do {
            before = count.get();
        } while (before > 0 && !count.compareAndSet(before, before - 1));
        if (before != 1) return;
        Object[] woken;
        synchronized (waiters) {
            woken = waiters.toArray();
            waiters.clear();
        }
        for (Object waiter : woken) LockSupport.unpark((Thread) waiter);
    }

    public void await() throws InterruptedException {
        opensWithin(Vm.FOREVER);
    }

    public boolean await(long timeout, TimeUnit unit) throws InterruptedException {
        return opensWithin(Math.max(unit.toNanos(timeout), 0));
    }

    private boolean opensWithin(long nanos) throws InterruptedException {
        if (Thread.interrupted()) throw new InterruptedException();
        if (count.get() == 0) return true;
        synchronized (waiters) {
            waiters.add(Thread.currentThread());
        }
        long start = System.nanoTime(), left = nanos;
        while (count.get() > 0 && left != 0 && !Thread.currentThread().isInterrupted()) {
            Vm.park(left);
            if (nanos != Vm.FOREVER) left = Math.max(nanos - (System.nanoTime() - start), 0);
        }
        if (count.get() == 0) return true;
        synchronized (waiters) {
            waiters.remove(Thread.currentThread());
        }
        if (Thread.interrupted()) throw new InterruptedException();
        return false;
    }

    public long getCount() {
        return count.get();
    }

    public String toString() {
        return super.toString() + "[Count = " + getCount() + "]";
    }
}
