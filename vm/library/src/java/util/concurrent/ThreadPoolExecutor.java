package java.util.concurrent;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** A task goes to a new core thread, else into the queue, else to a new extra thread, else to the handler. */
public class ThreadPoolExecutor extends AbstractExecutorService {
    public static class AbortPolicy implements RejectedExecutionHandler {
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
            throw new RejectedExecutionException("Task " + task + " rejected from " + pool);
        }
    }

    public static class CallerRunsPolicy implements RejectedExecutionHandler {
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
            if (!pool.isShutdown()) task.run();
        }
    }

    public static class DiscardPolicy implements RejectedExecutionHandler {
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {}
    }

    public static class DiscardOldestPolicy implements RejectedExecutionHandler {
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
            if (pool.isShutdown()) return;
            pool.getQueue().poll();
            pool.execute(task);
        }
    }

    private static final int RUNNING = 0, SHUTDOWN = 1, STOPPED = 2, TERMINATED = 3;

    /** Guards the set of workers and changes of state. */
    private final Guard lock = new Guard(false);

    private final Set<Worker> workers = new LinkedHashSet<>();
    private final CountDownLatch termination = new CountDownLatch(1);
    private final AtomicLong completed = new AtomicLong();
    private final BlockingQueue<Runnable> queue;
    private final ThreadFactory factory;
    private final long keepAliveNanos;
    private volatile RejectedExecutionHandler handler;
    private volatile int state;
    private volatile int poolSize, largestPoolSize, coreSize, maximumSize;
    private volatile boolean coreTimesOut;

    public ThreadPoolExecutor(int core, int maximum, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue) {
        this(core, maximum, keepAlive, unit, queue, new AbortPolicy());
    }

    public ThreadPoolExecutor(int core, int maximum, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue,
            ThreadFactory factory) {
        this(core, maximum, keepAlive, unit, queue, factory, new AbortPolicy());
    }

    public ThreadPoolExecutor(int core, int maximum, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue,
            RejectedExecutionHandler handler) {
        this(core, maximum, keepAlive, unit, queue, Executors.defaultThreadFactory(), handler);
    }

    public ThreadPoolExecutor(int core, int maximum, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue,
            ThreadFactory factory, RejectedExecutionHandler handler) {
        if (keepAlive < 0) throw new IllegalArgumentException();
        resize(core, maximum);
        keepAliveNanos = unit.toNanos(keepAlive);
        this.queue = Objects.requireNonNull(queue);
        this.factory = Objects.requireNonNull(factory);
        this.handler = Objects.requireNonNull(handler);
    }

    private final class Worker implements Runnable {
        /** Taken while a task runs, and briefly by whoever interrupts the worker for being idle. */
        final Semaphore idle = new Semaphore(1);

        Thread thread;
        Runnable firstTask;

        public void run() {
            try {
                Runnable task = firstTask;
                firstTask = null;
                for (; task != null || (task = nextTask()) != null; task = null) perform(task);
            } finally {
                lock.run(() -> {
                    if (dismiss()) addWorker(null, maximumSize); // Still listed, so a task's exception ended it.
                    terminateIfDone();
                });
            }
        }

        private void perform(Runnable task) {
            idle.acquireUninterruptibly();
            try {
                // An interrupt meant for an idle worker must not reach the task; one from shutdownNow must.
                Thread.interrupted();
                if (state >= STOPPED) thread.interrupt();
                beforeExecute(thread, task);
                try {
                    task.run();
                } catch (Throwable failure) {
                    afterExecute(task, failure);
                    throw failure;
                }
                afterExecute(task, null);
            } finally {
                completed.incrementAndGet();
                idle.release();
            }
        }

        /** Null once this worker has been dismissed. */
        private Runnable nextTask() {
            for (boolean timedOut = false; ; ) {
                boolean expired = timedOut;
                if (isSurplus(expired) && lock.get(() -> dismissIfSurplus(expired))) return null;
                try {
                    Runnable task = mayTimeOut() ? queue.poll(keepAliveNanos, TimeUnit.NANOSECONDS) : queue.take();
                    if (task != null) return task;
                    timedOut = true;
                } catch (InterruptedException stateChanged) {
                    timedOut = false;
                }
            }
        }

        private boolean dismissIfSurplus(boolean timedOut) {
            if (!isSurplus(timedOut)) return false;
            dismiss();
            // A task queued just now may have seen this worker still counted.
            if (poolSize == 0 && !queue.isEmpty()) addWorker(null, 1);
            return true;
        }

        private boolean dismiss() {
            boolean listed = workers.remove(this);
            poolSize = workers.size();
            return listed;
        }
    }

    private boolean mayTimeOut() {
        return coreTimesOut || poolSize > coreSize;
    }

    private boolean isSurplus(boolean timedOut) {
        return isDrained() || poolSize > maximumSize || timedOut && mayTimeOut() && (poolSize > 1 || queue.isEmpty());
    }

    /** Whether no task will ever come from the queue again. */
    private boolean isDrained() {
        return state >= STOPPED || state == SHUTDOWN && queue.isEmpty();
    }

    private boolean addWorker(Runnable firstTask, int limit) {
        return poolSize < limit && lock.get(() -> {
            if (poolSize >= limit || (firstTask != null ? state != RUNNING : isDrained())) return false;
            Worker worker = new Worker();
            worker.firstTask = firstTask;
            worker.thread = factory.newThread(worker);
            if (worker.thread == null) return false;
            workers.add(worker);
            poolSize = workers.size();
            try {
                worker.thread.start();
            } catch (Throwable failure) {
                worker.dismiss();
                throw failure;
            }
            largestPoolSize = Math.max(largestPoolSize, poolSize);
            return true;
        });
    }

    private void interruptIdleWorkers() {
        for (Worker worker : workers) {
            if (!worker.idle.tryAcquire()) continue;
            try {
                worker.thread.interrupt();
            } finally {
                worker.idle.release();
            }
        }
    }

    private void terminateIfDone() {
        if (!isDrained() || state == TERMINATED) return;
        if (poolSize > 0) {
            interruptIdleWorkers();
            return;
        }
        state = TERMINATED;
        try {
            terminated();
        } finally {
            termination.countDown();
        }
    }

    public void execute(Runnable task) {
        if (addWorker(Objects.requireNonNull(task), coreSize) || enqueue(task) || addWorker(task, maximumSize)) return;
        reject(task);
    }

    final boolean enqueue(Runnable task) {
        if (state != RUNNING || !queue.offer(task)) return false;
        if (state != RUNNING && remove(task)) return false;
        addWorker(null, 1);
        return true;
    }

    final void reject(Runnable task) {
        handler.rejectedExecution(task, this);
    }

    public boolean remove(Runnable task) {
        boolean removed = queue.remove(task);
        if (state != RUNNING) lock.run(this::terminateIfDone);
        return removed;
    }

    public void shutdown() {
        lock.run(() -> {
            state = Math.max(state, SHUTDOWN);
            terminateIfDone();
        });
    }

    public List<Runnable> shutdownNow() {
        List<Runnable> unstarted = new ArrayList<>();
        lock.run(() -> {
            state = Math.max(state, STOPPED);
            queue.drainTo(unstarted);
            queue.removeIf(unstarted::add); // A delay queue drains only what is due.
            for (Worker worker : workers) worker.thread.interrupt();
            terminateIfDone();
        });
        return unstarted;
    }

    public boolean isShutdown() {
        return state != RUNNING;
    }

    public boolean isTerminating() {
        return isShutdown() && !isTerminated();
    }

    public boolean isTerminated() {
        return termination.getCount() == 0;
    }

    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return isTerminated() || termination.await(timeout, unit);
    }

    protected void beforeExecute(Thread thread, Runnable task) {}

    protected void afterExecute(Runnable task, Throwable failure) {}

    protected void terminated() {}

    // Settings and statistics

    private void resize(int core, int maximum) {
        if (core < 0 || maximum <= 0 || maximum < core) throw new IllegalArgumentException();
        coreSize = core;
        maximumSize = maximum;
        lock.run(this::interruptIdleWorkers);
    }

    public void setCorePoolSize(int size) {
        resize(size, maximumSize);
        for (int waiting = queue.size(); waiting > 0 && prestartCoreThread(); ) waiting--;
    }

    public void setMaximumPoolSize(int size) {
        resize(coreSize, size);
    }

    public void allowCoreThreadTimeOut(boolean allow) {
        if (allow && keepAliveNanos == 0) {
            throw new IllegalArgumentException("Core threads must have nonzero keep alive times");
        }
        coreTimesOut = allow;
        lock.run(this::interruptIdleWorkers);
    }

    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        this.handler = Objects.requireNonNull(handler);
    }

    public boolean prestartCoreThread() {
        return addWorker(null, coreSize);
    }

    public int prestartAllCoreThreads() {
        int started = 0;
        while (prestartCoreThread()) started++;
        return started;
    }

    public BlockingQueue<Runnable> getQueue() {
        return queue;
    }

    public int getCorePoolSize() {
        return coreSize;
    }

    public int getMaximumPoolSize() {
        return maximumSize;
    }

    public int getPoolSize() {
        return poolSize;
    }

    public int getLargestPoolSize() {
        return largestPoolSize;
    }

    public int getActiveCount() {
        return lock.get(() -> {
            int active = 0;
            for (Worker worker : workers) active += 1 - worker.idle.availablePermits();
            return active;
        });
    }

    public long getCompletedTaskCount() {
        return completed.get();
    }

    public long getTaskCount() {
        return getCompletedTaskCount() + getActiveCount() + queue.size();
    }

    public String toString() {
        return super.toString() + "[" + (isTerminated() ? "Terminated" : isShutdown() ? "Shutting down" : "Running")
                + ", pool size = " + poolSize + ", active threads = " + getActiveCount()
                + ", queued tasks = " + queue.size() + ", completed tasks = " + completed + "]";
    }
}
