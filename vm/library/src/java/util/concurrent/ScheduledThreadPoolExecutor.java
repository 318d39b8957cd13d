package java.util.concurrent;

import java.util.concurrent.atomic.AtomicLong;

/** A pool fed by a {@link DelayQueue}. Shutting down ends the repeating tasks; the delayed ones still run. */
public class ScheduledThreadPoolExecutor extends ThreadPoolExecutor implements ScheduledExecutorService {
    private final AtomicLong sequence = new AtomicLong();

    private final class Task<V> extends FutureTask<V> implements ScheduledFuture<V> {
        /** Breaks ties, so that tasks due together run in order of submission. */
        private final long number = sequence.getAndIncrement();

        /** Zero for a task that runs once. */
        private final long period;

        private final boolean fixedRate;
        private volatile long due;

        Task(Callable<V> body, long delay, long period, boolean fixedRate) {
            super(body);
            // Capped, so that the difference of two due times cannot overflow.
            this.period = Math.min(period, Long.MAX_VALUE / 4);
            this.fixedRate = fixedRate;
            due = System.nanoTime() + Math.min(delay, Long.MAX_VALUE / 4);
        }

        public long getDelay(TimeUnit unit) {
            return unit.convert(due - System.nanoTime(), TimeUnit.NANOSECONDS);
        }

        public int compareTo(Delayed other) {
            if (other instanceof Task<?> that) {
                return due != that.due ? Long.signum(due - that.due) : Long.compare(number, that.number);
            }
            return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
        }

        public boolean cancel(boolean mayInterrupt) {
            boolean cancelled = super.cancel(mayInterrupt);
            if (cancelled) remove(this);
            return cancelled;
        }

        public void run() {
            if (period == 0) {
                super.run();
            } else if (isShutdown()) {
                cancel(false);
            } else if (runAndReset()) {
                due = (fixedRate ? due : System.nanoTime()) + period;
                if (!enqueue(this)) cancel(false);
            }
        }
    }

    public ScheduledThreadPoolExecutor(int threads) {
        this(threads, Executors.defaultThreadFactory());
    }

    public ScheduledThreadPoolExecutor(int threads, ThreadFactory factory) {
        super(threads, Integer.MAX_VALUE, 10, TimeUnit.MILLISECONDS, (BlockingQueue) new DelayQueue<>(), factory);
    }

    private <V> ScheduledFuture<V> start(Task<V> task) {
        prestartCoreThread();
        if (!enqueue(task)) reject(task);
        return task;
    }

    public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return start(new Task<>(task, Timeouts.of(delay, unit), 0, false));
    }

    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return schedule(Executors.callable(task), delay, unit);
    }

    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long firstDelay, long period, TimeUnit unit) {
        return repeat(task, firstDelay, period, unit, true);
    }

    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long firstDelay, long delay, TimeUnit unit) {
        return repeat(task, firstDelay, delay, unit, false);
    }

    private ScheduledFuture<?> repeat(Runnable task, long firstDelay, long period, TimeUnit unit, boolean fixedRate) {
        if (period <= 0) throw new IllegalArgumentException();
        Callable<Object> body = Executors.callable(task);
        return start(new Task<>(body, Timeouts.of(firstDelay, unit), unit.toNanos(period), fixedRate));
    }

    public void execute(Runnable task) {
        schedule(task, 0, TimeUnit.NANOSECONDS);
    }

    public void shutdown() {
        super.shutdown();
        for (Runnable queued : getQueue()) {
            if (queued instanceof Task<?> task && (task.period != 0 || task.isCancelled())) {
                task.cancel(false);
                remove(task);
            }
        }
    }
}
