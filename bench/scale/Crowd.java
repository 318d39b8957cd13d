/** The given number of threads queue on one lock, then take it a thousand times each. */
public class Crowd {
    static long count;

    static synchronized void increment() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[Integer.parseInt(args[0])];
        synchronized (Crowd.class) {
            for (int i = 0; i < threads.length; i++) {
                threads[i] = new Thread(() -> {
                    for (int j = 0; j < 1000; j++) increment();
                });
                threads[i].start();
            }
        }
        for (Thread thread : threads) thread.join();
        if (count != 1000L * threads.length) throw new AssertionError("lost an update");
    }
}
