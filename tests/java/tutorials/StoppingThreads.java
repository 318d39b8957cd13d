import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** The ways in which a thread ends: a flag, an interrupt, an exception, or the end of the program. */
public class StoppingThreads {
    private static volatile boolean running = true;

    static Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setUncaughtExceptionHandler((t, e) -> System.out.println(t.getName() + " died of " + e));
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("shutdown hook ran")));

        Thread spinner = start("spinner", () -> {
            while (running) {
                Thread.onSpinWait();
            }
            System.out.println("spinner saw the flag");
        });
        spinner.join(10);
        running = false;
        spinner.join();

        Thread poller = start("poller", () -> {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(1_000_000);
            }
            System.out.println("poller interrupted: " + Thread.interrupted() + ", then " + Thread.interrupted());
        });
        poller.interrupt();
        poller.join();

        AtomicBoolean permitted = new AtomicBoolean();
        Thread parker = start("parker", () -> {
            while (!permitted.compareAndSet(true, false)) {
                LockSupport.park();
            }
            System.out.println("parker was let go");
        });
        permitted.set(true);
        LockSupport.unpark(parker);
        parker.join();

        start("divider", () -> System.out.println(1 / args.length)).join();

        Thread daemon = new Thread(() -> {
            while (true) {
                LockSupport.park();
            }
        });
        daemon.setDaemon(true);
        daemon.start();
        System.out.println("main ends with the daemon alive: " + daemon.isAlive());
    }
}
