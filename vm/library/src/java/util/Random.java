package java.util;

import java.io.Serializable;
import java.util.concurrent.atomic.AtomicLong;

/** The 48-bit linear congruential generator that the Java API specifies. Threads may share one. */
public class Random implements Serializable {
    private static final long MULTIPLIER = 0x5DEECE66DL;
    private static final long MASK = (1L << 48) - 1;
    private static final AtomicLong UNSEEDED = new AtomicLong();

    private final AtomicLong state = new AtomicLong();
    private double spareGaussian;
    private boolean hasSpareGaussian;

    public Random() {
        this(UNSEEDED.addAndGet(0x9E37_79B9_7F4A_7C15L) ^ System.nanoTime());
    }

    public Random(long seed) {
        state.set((seed ^ MULTIPLIER) & MASK);
    }

    public synchronized void setSeed(long seed) {
        state.set((seed ^ MULTIPLIER) & MASK);
        hasSpareGaussian = false;
    }

    protected int next(int bits) {
        while (true) {
            long old = state.get(), advanced = old * MULTIPLIER + 0xB & MASK;
            if (state.compareAndSet(old, advanced)) return (int) (advanced >>> 48 - bits);
        }
    }

    public int nextInt() {
        return next(32);
    }

    public int nextInt(int bound) {
        checkBound(bound > 0);
        if ((bound & bound - 1) == 0) return (int) ((long) bound * next(31) >> 31);
        while (true) {
            int bits = next(31), value = bits % bound;
            if (bits - value + (bound - 1) >= 0) return value; // Otherwise in the last, partial stretch.
        }
    }

    public int nextInt(int origin, int bound) {
        checkRange(origin < bound);
        int span = bound - origin, bits = nextInt();
        if ((span & span - 1) == 0) return origin + (bits & span - 1);
        for (; ; bits = nextInt()) {
            if (span < 0) {
                if (bits >= origin && bits < bound) return bits;
            } else {
                int value = (bits >>> 1) % span;
                if ((bits >>> 1) - value + (span - 1) >= 0) return origin + value;
            }
        }
    }

    public long nextLong() {
        return ((long) next(32) << 32) + next(32);
    }

    public long nextLong(long bound) {
        checkBound(bound > 0);
        return nextLong(0, bound);
    }

    public long nextLong(long origin, long bound) {
        checkRange(origin < bound);
        long span = bound - origin, bits = nextLong();
        if ((span & span - 1) == 0) return origin + (bits & span - 1);
        for (; ; bits = nextLong()) {
            if (span < 0) {
                if (bits >= origin && bits < bound) return bits;
            } else {
                long value = (bits >>> 1) % span;
                if ((bits >>> 1) - value + (span - 1) >= 0) return origin + value;
            }
        }
    }

    public boolean nextBoolean() {
        return next(1) != 0;
    }

    public float nextFloat() {
        return next(24) * 0x1P-24f;
    }

    public double nextDouble() {
        return (((long) next(26) << 27) + next(27)) * 0x1P-53;
    }

    public double nextDouble(double bound) {
        if (!(bound > 0 && Double.isFinite(bound))) {
            throw new IllegalArgumentException("bound must be finite and positive");
        }
        return nextDouble(0, bound);
    }

    public double nextDouble(double origin, double bound) {
        checkRange(origin < bound && Double.isFinite(bound - origin));
        while (true) {
            double value = nextDouble() * (bound - origin) + origin;
            if (value < bound) return value;
        }
    }

    public void nextBytes(byte[] bytes) {
        for (int i = 0, bits = 0; i < bytes.length; i++, bits >>= 8) {
            if (i % 4 == 0) bits = nextInt();
            bytes[i] = (byte) bits;
        }
    }

    /** The polar method, which makes two values at a time. */
    public synchronized double nextGaussian() {
        hasSpareGaussian = !hasSpareGaussian;
        if (!hasSpareGaussian) return spareGaussian;
        while (true) {
            double x = 2 * nextDouble() - 1, y = 2 * nextDouble() - 1, square = x * x + y * y;
            if (square >= 1 || square == 0) continue;
            double scale = Math.sqrt(-2 * Math.log(square) / square);
            spareGaussian = y * scale;
            return x * scale;
        }
    }

    private static void checkBound(boolean valid) {
        if (!valid) throw new IllegalArgumentException("bound must be positive");
    }

    private static void checkRange(boolean valid) {
        if (!valid) throw new IllegalArgumentException("bound must be greater than origin");
    }
}
