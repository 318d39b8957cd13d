package java.util.concurrent;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Daemon threads on one shared deque. Workers take the oldest task; a thread that joins a task that
 * nobody has started runs it itself, so a tree of tasks cannot starve.
 */
public class ForkJoinPool extends AbstractExecutorService {
    private static final AtomicInteger POOLS = new AtomicInteger();
    private static final ThreadLocal<ForkJoinPool> CURRENT = new ThreadLocal<>();
    private static final ForkJoinPool COMMON =
            new ForkJoinPool(Math.max(Runtime.getRuntime().availableProcessors() - 1, 1), ".commonPool");

    private final LinkedBlockingDeque<Runnable> tasks = new LinkedBlockingDeque<>();
    private final ThreadPoolExecutor workers;

    public ForkJoinPool() {
        this(Runtime.getRuntime().availableProcessors());
    }

    public ForkJoinPool(int parallelism) {
        this(parallelism, "-" + POOLS.incrementAndGet());
    }

    private ForkJoinPool(int parallelism, String name) {
        ThreadFactory daemons = Executors.daemons("ForkJoinPool" + name + "-worker-");
        ThreadFactory factory = work -> daemons.newThread(() -> {
            CURRENT.set(this);
            work.run();
        });
        workers = new ThreadPoolExecutor(parallelism, parallelism, 0, TimeUnit.SECONDS, tasks, factory);
    }

    public static ForkJoinPool commonPool() {
        return COMMON;
    }

    public static int getCommonPoolParallelism() {
        return COMMON.getParallelism();
    }

    static boolean isWorker() {
        return CURRENT.get() != null;
    }

    /** The pool that the current thread forks into. */
    static ForkJoinPool current() {
        ForkJoinPool own = CURRENT.get();
        return own != null ? own : COMMON;
    }

    /** A running task may fork even after shutdown, so this goes round the workers' own check. */
    final void fork(Runnable task) {
        tasks.offerLast(task);
        workers.prestartCoreThread();
    }

    /** Drops a task that its joiner is about to run, if it is the latest, as it usually is. */
    final void unfork(Runnable task) {
        tasks.lock.run(() -> {
            if (tasks.peekLast() == task) tasks.pollLast();
        });
    }

    public int getParallelism() {
        return workers.getCorePoolSize();
    }

    public int getPoolSize() {
        return workers.getPoolSize();
    }

    public void execute(Runnable task) {
        workers.execute(task);
    }

    public void execute(ForkJoinTask<?> task) {
        workers.execute(task.runner);
    }

    public <T> ForkJoinTask<T> submit(ForkJoinTask<T> task) {
        execute(task);
        return task;
    }

    public <T> ForkJoinTask<T> submit(Callable<T> task) {
        return submit(ForkJoinTask.adapt(task));
    }

    public <T> ForkJoinTask<T> submit(Runnable task, T result) {
        return submit(Executors.callable(task, result));
    }

    public ForkJoinTask<?> submit(Runnable task) {
        return submit(task, null);
    }

    public <T> T invoke(ForkJoinTask<T> task) {
        execute(task);
        if (CURRENT.get() != this) task.awaitUninterruptibly(); // Or its forks would go to another pool.
        return task.join();
    }

    public void shutdown() {
        if (this != COMMON) workers.shutdown();
    }

    public List<Runnable> shutdownNow() {
        if (this != COMMON) {
            for (Runnable task : workers.shutdownNow()) {
                if (task instanceof ForkJoinTask<?>.Runner runner) runner.cancel();
            }
        }
        return new ArrayList<>();
    }

    public void close() {
        if (this != COMMON) super.close();
    }

    public boolean isShutdown() {
        return workers.isShutdown();
    }

    public boolean isTerminated() {
        return workers.isTerminated();
    }

    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return workers.awaitTermination(timeout, unit);
    }
}
