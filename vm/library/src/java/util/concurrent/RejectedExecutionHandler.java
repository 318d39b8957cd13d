package java.util.concurrent;

/** Decides the fate of a task that a pool cannot take. */
public interface RejectedExecutionHandler {
    void rejectedExecution(Runnable task, ThreadPoolExecutor executor);
}
