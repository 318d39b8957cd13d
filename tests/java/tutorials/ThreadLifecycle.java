/** Walks one thread through its states. */
public class ThreadLifecycle {
    private static final Object LOCK = new Object();
    private static boolean released;

    static class Walker extends Thread {
        Walker() {
            super("walker");
        }

        @Override
        public void run() {
            try {
                synchronized (LOCK) {
                    while (!released) {
                        LOCK.wait();
                    }
                }
                Thread.sleep(60_000);
            } catch (InterruptedException e) {
                System.out.println(getName() + " woke early: " + e.getMessage());
            }
        }
    }

    private static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) {
            Thread.sleep(1);
        }
        System.out.println(thread.getName() + " is " + state);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread main = Thread.currentThread();
        System.out.println(main.getName() + " is " + main.getState() + ", priority " + main.getPriority());
        Thread walker = new Walker();
        walker.setPriority(Thread.MAX_PRIORITY);
        await(walker, Thread.State.NEW);
        synchronized (LOCK) {
            walker.start();
            await(walker, Thread.State.BLOCKED);
        }
        await(walker, Thread.State.WAITING);
        synchronized (LOCK) {
            released = true;
            LOCK.notifyAll();
        }
        await(walker, Thread.State.TIMED_WAITING);
        walker.interrupt();
        walker.join();
        await(walker, Thread.State.TERMINATED);
        System.out.println("alive: " + walker.isAlive() + ", daemon: " + walker.isDaemon());
        try {
            walker.start();
        } catch (IllegalThreadStateException e) {
            System.out.println("cannot restart: " + e.getClass().getSimpleName());
        }
    }
}
