/** Inflates a lock, by making a second thread block on it. It stays inflated until the next collection. */
class Collision {
    static void on(Object lock) {
        Thread rival = new Thread(() -> {
            synchronized (lock) {}
        });
        try {
            synchronized (lock) {
                rival.start();
                while (rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            }
            rival.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
