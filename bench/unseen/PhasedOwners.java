import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

/** Phases that change hands: two threads each work on one half of the cells, then swap halves. One op is a phase. */
public class PhasedOwners {
    static final int PASSES = 40;
    static final Cell[][] HALVES = {Cell.array(512), Cell.array(512)};
    static final CyclicBarrier BARRIER = new CyclicBarrier(2);

    static void work(int worker, int phases) {
        try {
            for (int phase = 0; phase < phases; phase++) {
                for (int pass = 0; pass < PASSES; pass++) {
                    for (Cell cell : HALVES[worker + phase & 1]) cell.increment();
                }
                BARRIER.await();
            }
        } catch (InterruptedException | BrokenBarrierException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Harness.batches(ops -> {
            Thread other = new Thread(() -> work(1, ops));
            other.start();
            work(0, ops);
            other.join();
            Harness.check(Cell.drain(HALVES[0]) + Cell.drain(HALVES[1]) == 1024L * PASSES * ops, "count");
        });
    }
}
