import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Five ways to count from several threads without losing an update. */
public class SafeCounters {
    private static int inClass;
    private int inMethod;
    private int underLock;
    private final Lock lock = new ReentrantLock();
    private final AtomicInteger atomic = new AtomicInteger();
    private final LongAdder adder = new LongAdder();

    private static synchronized void countInClass() {
        inClass++;
    }

    private synchronized void countInMethod() {
        inMethod++;
    }

    private void countUnderLock() {
        lock.lock();
        try {
            underLock++;
        } finally {
            lock.unlock();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        SafeCounters counters = new SafeCounters();
        Thread[] threads = new Thread[4];
        for (int t = 0; t < threads.length; t++) {
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 10_000; i++) {
                    countInClass();
                    counters.countInMethod();
                    counters.countUnderLock();
                    counters.atomic.incrementAndGet();
                    counters.adder.increment();
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.printf("%-20s %,8d%n", "static synchronized", inClass);
        System.out.printf("%-20s %,8d%n", "synchronized", counters.inMethod);
        System.out.printf("%-20s %,8d%n", "ReentrantLock", counters.underLock);
        System.out.printf("%-20s %,8d%n", "AtomicInteger", counters.atomic.get());
        System.out.printf("%-20s %,8d%n", "LongAdder", counters.adder.sum());
    }
}
