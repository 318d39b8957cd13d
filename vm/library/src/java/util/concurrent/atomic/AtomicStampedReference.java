package java.util.concurrent.atomic;

/** A reference and an {@code int}, updated atomically together. */
public class AtomicStampedReference<V> {
    private static final class Pair<V> {
        final V reference;
        final int stamp;

        Pair(V reference, int stamp) {
            this.reference = reference;
            this.stamp = stamp;
        }
    }

    private final AtomicReference<Pair<V>> pair;

    public AtomicStampedReference(V reference, int stamp) {
        pair = new AtomicReference<>(new Pair<>(reference, stamp));
    }

    public V getReference() {
        return pair.get().reference;
    }

    public int getStamp() {
        return pair.get().stamp;
    }

    public V get(int[] stampHolder) {
        Pair<V> seen = pair.get();
        stampHolder[0] = seen.stamp;
        return seen.reference;
    }

    public void set(V reference, int stamp) {
        pair.set(new Pair<>(reference, stamp));
    }

    public boolean compareAndSet(V expected, V update, int expectedStamp, int newStamp) {
        while (true) {
            Pair<V> seen = pair.get();
            if (seen.reference != expected || seen.stamp != expectedStamp) return false;
            if (pair.compareAndSet(seen, new Pair<>(update, newStamp))) return true;
        }
    }

    public boolean attemptStamp(V expected, int newStamp) {
        return compareAndSet(expected, expected, getStamp(), newStamp);
    }
}
