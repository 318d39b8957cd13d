package java.util.concurrent;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** A task that runs at most once and can be cancelled. */
public class FutureTask<V> extends AbstractFuture<V> implements RunnableFuture<V> {
    private final Callable<V> body;
    private final AtomicReference<Thread> runner = new AtomicReference<>();

    /** Set while a canceller may yet interrupt the runner, which waits for that lest its next task be hit. */
    private volatile boolean interrupting;

    public FutureTask(Callable<V> body) {
        this.body = Objects.requireNonNull(body);
    }

    public FutureTask(Runnable body, V result) {
        this(Executors.callable(body, result));
    }

    public void run() {
        execute(true);
    }

    protected boolean runAndReset() {
        return execute(false) && !isDone();
    }

    private boolean execute(boolean keepResult) {
        if (!runner.compareAndSet(null, Thread.currentThread())) return false;
        try {
            if (isDone()) return false;
            V result;
            try {
                result = body.call();
            } catch (Throwable failure) {
                setException(failure);
                return false;
            }
            if (keepResult) set(result);
            return true;
        } finally {
            runner.set(null);
            while (interrupting) Thread.yield();
        }
    }

    public boolean cancel(boolean mayInterrupt) {
        if (!settle(Outcome.cancellation())) return false;
        interrupting = true;
        try {
            Thread running = runner.get();
            if (mayInterrupt && running != null) running.interrupt();
        } finally {
            interrupting = false;
        }
        done();
        return true;
    }

    protected void set(V value) {
        if (settle(Outcome.of(value))) done();
    }

    protected void setException(Throwable failure) {
        if (settle(Outcome.failed(failure))) done();
    }

    protected void done() {}
}
