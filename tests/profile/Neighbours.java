/** Two contended locks lie side by side, and a full collection removes the first. */
public class Neighbours {
    static class Dead {}

    static class Live {}

    static Object dead = new Dead(), live = new Live();

    static void contend(Object lock, int times) throws InterruptedException {
        for (int i = 0; i < times; i++) {
            Thread waiter = new Thread(() -> {
                synchronized (lock) {}
            });
            synchronized (lock) {
                waiter.start();
                while (waiter.getState() != Thread.State.BLOCKED) Thread.yield();
            }
            waiter.join();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        System.gc();
        dead = new Dead();
        live = new Live();
        contend(dead, 3);
        dead = null;
        System.gc();
        contend(live, 7);
    }
}
