import java.util.Arrays;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

/** Heat spreads along a rod. Workers compute a slice each and meet at a barrier after every step. */
public class BarrierHeat {
    private static final int WORKERS = 3;
    private static final int SLICE = 2;
    private static double[] now = new double[WORKERS * SLICE + 2];
    private static double[] next;
    private static int step;

    private static void finishStep() {
        double[] old = now;
        now = next;
        next = old;
        if (++step % 10 == 0) {
            StringBuilder line = new StringBuilder(String.format("step %02d:", step));
            for (double degrees : now) {
                line.append(String.format(" %7.3f", degrees));
            }
            System.out.println(line);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        now[0] = 100;
        next = Arrays.copyOf(now, now.length);
        CyclicBarrier barrier = new CyclicBarrier(WORKERS, BarrierHeat::finishStep);
        Thread[] workers = new Thread[barrier.getParties()];
        for (int w = 0; w < workers.length; w++) {
            int first = 1 + w * SLICE;
            workers[w] = new Thread(() -> {
                try {
                    while (step < 40) {
                        for (int i = first; i < first + SLICE; i++) {
                            next[i] = (now[i - 1] + now[i + 1]) / 2;
                        }
                        barrier.await();
                    }
                } catch (InterruptedException | BrokenBarrierException e) {
                    throw new IllegalStateException(e);
                }
            });
            workers[w].start();
        }
        for (Thread worker : workers) {
            worker.join();
        }
        System.out.println("middle " + now[3] + ", broken " + barrier.isBroken() + ", waiting " + barrier.getNumberWaiting());
    }
}
