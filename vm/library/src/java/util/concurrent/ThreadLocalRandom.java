package java.util.concurrent;

import java.util.Random;

/** Random numbers from a seed that each thread keeps to itself. */
public final class ThreadLocalRandom extends Random {
    private static final ThreadLocalRandom INSTANCE = new ThreadLocalRandom();

    private static final ThreadLocal<Seed> SEEDS = new ThreadLocal<>() {
        protected Seed initialValue() {
            return new Seed();
        }
    };

    /** Padded, because the collector may place several threads' seeds side by side. */
    @jdk.internal.vm.annotation.Contended
    private static final class Seed {
        long value = mix(System.nanoTime() ^ Thread.currentThread().getId() << 40);
    }

    private ThreadLocalRandom() {
        super(0);
    }

    public static ThreadLocalRandom current() {
        return INSTANCE;
    }

    /** The finalizer of SplitMix64. */
    private static long mix(long bits) {
        bits = (bits ^ bits >>> 30) * 0xBF58_476D_1CE4_E5B9L;
        bits = (bits ^ bits >>> 27) * 0x94D0_49BB_1331_11EBL;
        return bits ^ bits >>> 31;
    }

    public long nextLong() {
        return mix(SEEDS.get().value += 0x9E37_79B9_7F4A_7C15L);
    }

    protected int next(int bits) {
        return (int) (nextLong() >>> 64 - bits);
    }

    public void setSeed(long seed) {
        throw new UnsupportedOperationException();
    }
}
