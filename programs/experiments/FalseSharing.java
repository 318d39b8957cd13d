import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import jdk.internal.vm.annotation.Contended;

/** Two threads count. In the first three benchmarks each has its own field, so all they can share is a cache line. */
public class FalseSharing {
    /** The two ints fill one aligned word, so no line can end between them, wherever the object lies. */
    static class Unpadded {
        int besideHeader;
        volatile int left, right;
    }

    static class PaddedByHand {
        volatile long left;
        long pad1, pad2, pad3, pad4, pad5, pad6, pad7;
        volatile long right;
    }

    static class Annotated {
        @Contended volatile long left;
        @Contended volatile long right;
    }

    static final Unpadded UNPADDED = new Unpadded();
    static final PaddedByHand BY_HAND = new PaddedByHand();
    static final Annotated ANNOTATED = new Annotated();
    static final AtomicLong ATOMIC = new AtomicLong();
    static final LongAdder ADDER = new LongAdder();

    static void benchUnpadded(int thread) {
        if (thread == 0) UNPADDED.left++;
        else UNPADDED.right++;
    }

    static void benchPaddedByHand(int thread) {
        if (thread == 0) BY_HAND.left++;
        else BY_HAND.right++;
    }

    static void benchContended(int thread) {
        if (thread == 0) ANNOTATED.left++;
        else ANNOTATED.right++;
    }

    static void benchAtomicLong() {
        ATOMIC.incrementAndGet();
    }

    static void benchLongAdder() {
        ADDER.increment();
    }
}
