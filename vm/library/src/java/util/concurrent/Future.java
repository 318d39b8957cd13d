package java.util.concurrent;

/** A result that may not be there yet. */
public interface Future<V> {
    V get() throws InterruptedException, ExecutionException;

    V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException;

    boolean cancel(boolean mayInterrupt);

    boolean isCancelled();

    boolean isDone();
}
