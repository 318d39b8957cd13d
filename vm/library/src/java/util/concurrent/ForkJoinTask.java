package java.util.concurrent;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/** A task that a {@link ForkJoinPool}'s worker or its joiner runs, whichever comes first. */
public abstract class ForkJoinTask<V> extends AbstractFuture<V> implements Serializable {
    final class Runner implements Runnable {
        private final AtomicBoolean started = new AtomicBoolean();

        public void run() {
            if (isDone() || !started.compareAndSet(false, true)) return;
            try {
                if (exec()) settle(Outcome.of(getRawResult()));
            } catch (Throwable failure) {
                settle(Outcome.failed(failure));
            }
        }

        void cancel() {
            ForkJoinTask.this.cancel(false);
        }
    }

    final Runner runner = new Runner();

    public abstract V getRawResult();

    protected abstract void setRawResult(V value);

    protected abstract boolean exec();

    public static <T> ForkJoinTask<T> adapt(Callable<? extends T> body) {
        Objects.requireNonNull(body);
        return new RecursiveTask<>() {
            protected T compute() {
                try {
                    return body.call();
                } catch (Exception e) {
                    throw e instanceof RuntimeException unchecked ? unchecked : new RuntimeException(e);
                }
            }
        };
    }

    public final ForkJoinTask<V> fork() {
        ForkJoinPool.current().fork(runner);
        return this;
    }

    public final V join() {
        if (!isDone()) ForkJoinPool.current().unfork(runner);
        return invoke();
    }

    public final V invoke() {
        runner.run();
        Outcome<V> result = awaitUninterruptibly();
        if (result.failure == null) return result.value;
        if (result.failure instanceof Error error) throw error;
        throw result.failure instanceof RuntimeException unchecked ? unchecked : new RuntimeException(result.failure);
    }

    public V get() throws InterruptedException, ExecutionException {
        if (ForkJoinPool.isWorker()) runner.run();
        return super.get();
    }

    public static void invokeAll(ForkJoinTask<?> first, ForkJoinTask<?> second) {
        invokeAll(List.of(first, second));
    }

    public static void invokeAll(ForkJoinTask<?>... tasks) {
        invokeAll(List.of(tasks));
    }

    public static <T extends ForkJoinTask<?>> Collection<T> invokeAll(Collection<T> tasks) {
        List<T> all = new ArrayList<>(tasks);
        for (int i = all.size() - 1; i > 0; i--) all.get(i).fork();
        for (T task : all) task.join();
        return tasks;
    }

    public boolean cancel(boolean mayInterrupt) {
        return settle(Outcome.cancellation()) || isCancelled();
    }

    public final Throwable getException() {
        return isDone() ? outcome().failure : null;
    }

    public final boolean isCompletedAbnormally() {
        return getException() != null;
    }

    public final boolean isCompletedNormally() {
        return isDone() && getException() == null;
    }
}
