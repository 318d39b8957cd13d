import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Nobody starves, because everybody picks up the lower-numbered fork first. */
public class DiningPhilosophers {
    static class Fork {
        final int number;
        int uses;

        Fork(int number) {
            this.number = number;
        }

        @Override
        public String toString() {
            return String.format("fork %d x%d", number, uses);
        }
    }

    static class Philosopher implements Runnable {
        private final Fork first;
        private final Fork second;
        int meals;

        Philosopher(Fork left, Fork right) {
            first = left.number < right.number ? left : right;
            second = first == left ? right : left;
        }

        @Override
        public void run() {
            while (meals < 500) {
                if (ThreadLocalRandom.current().nextInt(0, 10) == 0) {
                    Thread.yield();
                }
                synchronized (first) {
                    synchronized (second) {
                        first.uses++;
                        second.uses++;
                        meals++;
                    }
                }
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        String[] names = {"Hypatia", "Kant", "Laozi", "Arendt", "Averroes"};
        Fork[] forks = new Fork[names.length];
        Arrays.setAll(forks, Fork::new);
        Philosopher[] table = new Philosopher[names.length];
        Thread[] threads = new Thread[names.length];
        for (int i = 0; i < names.length; i++) {
            table[i] = new Philosopher(forks[i], forks[(i + 1) % forks.length]);
            threads[i] = new Thread(table[i], names[i]);
            threads[i].start();
        }
        for (int i = 0; i < names.length; i++) {
            threads[i].join();
            System.out.println(threads[i].getName() + " ate " + table[i].meals + " times");
        }
        System.out.println(Arrays.toString(forks));
    }
}
