package java.util.concurrent;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** What all futures share: an outcome that is set once, and waiting for it. */
abstract class AbstractFuture<V> implements Future<V> {
    /** A value, or a failure if that is not null. */
    static final class Outcome<V> {
        final V value;
        final Throwable failure;
        final boolean cancelled;

        Outcome(V value, Throwable failure, boolean cancelled) {
            this.value = value;
            this.failure = failure;
            this.cancelled = cancelled;
        }

        static <V> Outcome<V> of(V value) {
            return new Outcome<>(value, null, false);
        }

        static <V> Outcome<V> failed(Throwable failure) {
            return new Outcome<>(null, Objects.requireNonNull(failure), false);
        }

        static <V> Outcome<V> cancellation() {
            return new Outcome<>(null, new CancellationException(), true);
        }
    }

    private final AtomicReference<Outcome<V>> outcome = new AtomicReference<>();
    private final CountDownLatch settled = new CountDownLatch(1);

    /** Null until done. */
    final Outcome<V> outcome() {
        return outcome.get();
    }

    final boolean settle(Outcome<V> result) {
        boolean first = outcome.compareAndSet(null, result);
        if (first) settled.countDown();
        return first;
    }

    final Outcome<V> awaitUninterruptibly() {
        if (outcome() == null) Timeouts.uninterruptibly(settled::await);
        return outcome();
    }

    /** The cause that an {@link ExecutionException} reports. */
    Throwable causeOf(Throwable failure) {
        return failure;
    }

    private V report() throws ExecutionException {
        Outcome<V> result = outcome();
        if (result.cancelled) throw (CancellationException) result.failure;
        if (result.failure != null) throw new ExecutionException(causeOf(result.failure));
        return result.value;
    }

    public V get() throws InterruptedException, ExecutionException {
        if (outcome() == null) settled.await();
        return report();
    }

    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (outcome() == null && !settled.await(timeout, unit)) throw new TimeoutException();
        return report();
    }

    public boolean isDone() {
        return outcome() != null;
    }

    public boolean isCancelled() {
        return outcome() != null && outcome().cancelled;
    }
}
