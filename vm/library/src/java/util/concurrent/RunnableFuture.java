package java.util.concurrent;

/** A future that computes its own result when run. */
public interface RunnableFuture<V> extends Runnable, Future<V> {
    void run();
}
