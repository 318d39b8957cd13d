import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicLongArray;

/** Two threads write what the argument names. They meet between rounds, so their writes overlap on any machine. */
public class Sharing {
    static class Pair {
        volatile long a, b;
    }

    static class Padded {
        volatile long a, p1, p2, p3, p4, p5, p6, p7, b;
    }

    static final Pair PAIR = new Pair();
    static final Padded PADDED = new Padded();
    static final int[] SLOTS = new int[4];
    static final AtomicLongArray ATOMICS = new AtomicLongArray(2);

    // Wherever the lines end, the middle one shares a line with another.
    static volatile long s0, s1, s2;

    static void write(char what, boolean isFirst) {
        if (what == 'f' && isFirst) PAIR.a++;
        else if (what == 'f') PAIR.b++;
        else if (what == 'p' && isFirst) PADDED.a++;
        else if (what == 'p') PADDED.b++;
        else if (what == 'e') SLOTS[isFirst ? 1 : 3] += (int) PAIR.a + 1;
        else if (what == 'a') ATOMICS.incrementAndGet(isFirst ? 0 : 1);
        else if (what == 's' && isFirst) s0 = s2++;
        else if (what == 's') s1++;
        else PAIR.a = PAIR.b++;
    }

    static void work(char what, boolean isFirst, CyclicBarrier barrier) {
        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < 20_000; i++) write(what, isFirst);
            try {
                barrier.await();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) {
        char what = args[0].charAt(0);
        CyclicBarrier barrier = new CyclicBarrier(2);
        new Thread(() -> work(what, false, barrier)).start();
        work(what, true, barrier);
    }
}
