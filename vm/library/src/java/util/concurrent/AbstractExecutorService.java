package java.util.concurrent;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Builds submission and invocation on {@code execute}. An untimed wait here is one of 292 years. */
public abstract class AbstractExecutorService implements ExecutorService {
    protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
        return new FutureTask<>(task);
    }

    protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return new FutureTask<>(task, result);
    }

    private <T> Future<T> start(RunnableFuture<T> future) {
        execute(future);
        return future;
    }

    public <T> Future<T> submit(Callable<T> task) {
        return start(newTaskFor(task));
    }

    public <T> Future<T> submit(Runnable task, T result) {
        return start(newTaskFor(task, result));
    }

    public Future<?> submit(Runnable task) {
        return submit(task, null);
    }

    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return invokeAll(tasks, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        long deadline = System.nanoTime() + Timeouts.of(timeout, unit);
        List<Future<T>> futures = new ArrayList<>();
        try {
            for (Callable<T> task : tasks) futures.add(start(newTaskFor(task)));
            for (Future<T> future : futures) {
                try {
                    future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (ExecutionException | CancellationException | TimeoutException ignored) {
                    // The caller learns each task's fate from its future.
                }
            }
            return futures;
        } finally {
            cancelUnfinished(futures);
        }
    }

    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        try {
            return invokeAny(tasks, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (TimeoutException impossible) {
            throw new AssertionError(impossible);
        }
    }

    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (tasks.isEmpty()) throw new IllegalArgumentException();
        long deadline = System.nanoTime() + Timeouts.of(timeout, unit);
        CompletionService<T> service = new ExecutorCompletionService<>(this);
        List<Future<T>> futures = new ArrayList<>();
        try {
            for (Callable<T> task : tasks) futures.add(service.submit(task));
            for (int left = futures.size(); ; ) {
                Future<T> ended = service.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (ended == null) throw new TimeoutException();
                try {
                    return ended.get();
                } catch (ExecutionException failure) {
                    if (--left == 0) throw failure;
                }
            }
        } finally {
            cancelUnfinished(futures);
        }
    }

    /** The last first, so that a worker freed by an interrupt does not start a task about to be cancelled. */
    private static <T> void cancelUnfinished(List<Future<T>> futures) {
        for (int i = futures.size() - 1; i >= 0; i--) {
            if (!futures.get(i).isDone()) futures.get(i).cancel(true);
        }
    }
}
