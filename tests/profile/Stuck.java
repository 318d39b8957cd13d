import java.util.concurrent.atomic.AtomicInteger;

/** Two threads deadlock. With an argument the main thread then sleeps inside an elided lock. */
public class Stuck {
    static class Local {}

    static final Object LEFT = new Object(), BELL = new Object();
    static final AtomicInteger HOLDING = new AtomicInteger();
    static volatile boolean isLast;

    static void both(Object first, Object second) {
        synchronized (first) {
            HOLDING.incrementAndGet();
            while (HOLDING.get() < 2) Thread.yield();
            synchronized (second) {
                throw new AssertionError();
            }
        }
    }

    static void listen() {
        synchronized (BELL) {
            try {
                BELL.wait();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static void idle() throws InterruptedException {
        if (!isLast) return;
        System.out.println("ready");
        Thread.sleep(1_000_000);
    }

    static void insideLocal() throws InterruptedException {
        synchronized (new Local()) {
            idle();
        }
    }

    static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        Thread one = start("one", () -> both(LEFT, Stuck.class)), two = start("two", () -> both(Stuck.class, LEFT));
        Thread listener = start("listener", Stuck::listen);
        while (one.getState() != Thread.State.BLOCKED || two.getState() != Thread.State.BLOCKED) Thread.yield();
        while (listener.getState() != Thread.State.WAITING) Thread.yield();
        if (args.length == 0) one.join();
        for (int i = 0; ; i++) {
            isLast = i == 1000;
            insideLocal();
        }
    }
}
