package java.lang;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import mbvm.internal.Vm;

/** A thread of execution. Its whole life cycle is here; the VM supplies only the OS thread. */
public class Thread implements Runnable {
    public static final int MIN_PRIORITY = 1;
    public static final int NORM_PRIORITY = 5;
    public static final int MAX_PRIORITY = 10;

    public enum State { NEW, RUNNABLE, BLOCKED, WAITING, TIMED_WAITING, TERMINATED }

    public interface UncaughtExceptionHandler {
        void uncaughtException(Thread thread, Throwable exception);
    }

    /** False while the main thread is the only one there ever was, so that nobody can see it end. */
    static boolean anyCreated;

    private static volatile UncaughtExceptionHandler defaultHandler;

    private final Runnable task;
    private final long id;
    private final long stackSize;
    private volatile String name;
    private boolean daemon;
    private int priority;
    private volatile UncaughtExceptionHandler handler;
    private volatile boolean started;
    private volatile boolean terminated;

    /**
     * The VM's record of this thread, or 0 before it runs and after it ends. The record is reused
     * afterwards, so others touch it under {@link #handleLock}, which user code cannot reach.
     */
    private volatile long handle;

    private final Object handleLock = new Object();

    /** The interrupt flag and the parking permit, for as long as there is no record to keep them. */
    private boolean interruptedWithoutHandle, permitWithoutHandle;

    /** The hash table of this thread's {@link ThreadLocal} values, and their number. */
    ThreadLocal.Value[] locals;

    int localCount;

    private Thread(long mainHandle) {
        task = null;
        id = 1;
        stackSize = 0;
        name = "main";
        priority = NORM_PRIORITY;
        started = true;
        handle = mainHandle;
    }

    public Thread() {
        this((Runnable) null);
    }

    public Thread(Runnable task) {
        this(task, Threads.nextName());
    }

    public Thread(String name) {
        this((Runnable) null, name);
    }

    public Thread(Runnable task, String name) {
        this(null, task, name, 0);
    }

    public Thread(ThreadGroup group, Runnable task) {
        this(task);
    }

    public Thread(ThreadGroup group, Runnable task, String name) {
        this(task, name);
    }

    public Thread(ThreadGroup group, Runnable task, String name, long stackSize) {
        if (name == null) throw new NullPointerException("name cannot be null");
        Thread parent = currentThread();
        this.task = task;
        this.name = name;
        this.stackSize = Math.max(stackSize, 0);
        id = Threads.nextId();
        daemon = parent.daemon;
        priority = parent.priority;
        if (parent.locals != null) ThreadLocal.inherit(parent, this);
    }

    // The VM's entry points

    /** Makes the object that stands for the thread that runs {@code main}. */
    private static Thread attachMain(long handle) {
        return new Thread(handle);
    }

    /** Ends the main thread, waits for the others and runs the shutdown hooks; returns the exit status. */
    private int finishMain(Throwable uncaught) {
        if (uncaught != null) dispatchUncaught(uncaught);
        if (anyCreated) outliveOthers();
        return uncaught == null ? 0 : 1;
    }

    private void outliveOthers() {
        long record = handle;
        terminate();
        Threads.awaitNonDaemons(record);
        Runtime.getRuntime().runHooks();
    }

    /** The body of every thread but the main one. */
    private void runStarted(long newHandle) {
        synchronized (handleLock) {
            if (interruptedWithoutHandle) Vm.interrupt(newHandle);
            if (permitWithoutHandle) Vm.unpark(newHandle);
            handle = newHandle;
        }
        try {
            run();
        } catch (Throwable uncaught) {
            dispatchUncaught(uncaught);
        } finally {
            terminate();
        }
    }

    private void dispatchUncaught(Throwable uncaught) {
        try {
            getUncaughtExceptionHandler().uncaughtException(this, uncaught);
        } catch (Throwable second) {
            reportFailedHandler(second);
        }
    }

    private void reportFailedHandler(Throwable failure) {
        try {
            System.err.println("\nException: " + failure.getClass().getName()
                    + " thrown from the UncaughtExceptionHandler in thread \"" + name + "\"");
        } catch (OutOfMemoryError stillFull) {
            // Nothing can be printed, but the thread must end in good order.
        }
    }

    private void terminate() {
        locals = null;
        synchronized (handleLock) {
            interruptedWithoutHandle = Vm.isInterrupted(handle, true);
            handle = 0;
        }
        synchronized (this) {
            Threads.ended(this);
            terminated = true;
            notifyAll();
        }
    }

    // Life cycle

    public static native Thread currentThread();

    public synchronized void start() {
        if (started) throw new IllegalThreadStateException();
        Threads.starting(this);
        started = true;
        if (!Vm.startThread(this, stackSize)) {
            started = false;
            Threads.ended(this);
            throw new OutOfMemoryError(
                    "unable to create native thread: possibly out of memory or process/resource limits reached");
        }
    }

    public void run() {
        if (task != null) task.run();
    }

    public final boolean isAlive() {
        return started && !terminated;
    }

    public State getState() {
        State[] states = State.values();
        synchronized (handleLock) {
            if (handle != 0) return states[Vm.threadState(handle)];
        }
        return terminated ? State.TERMINATED : started ? State.RUNNABLE : State.NEW;
    }

    public final void join() throws InterruptedException {
        join(0);
    }

    public final void join(long millis) throws InterruptedException {
        join(millis, 0);
    }

    public final synchronized void join(long millis, int nanos) throws InterruptedException {
        long timeout = toNanos(checkTimeout(millis), nanos);
        if (timeout == 0) {
            while (isAlive()) wait();
            return;
        }
        long start = System.nanoTime();
        for (long left = timeout; left > 0 && isAlive(); left = timeout - (System.nanoTime() - start)) {
            wait(left / 1_000_000, (int) (left % 1_000_000));
        }
    }

    public final boolean join(Duration duration) throws InterruptedException {
        if (!started) throw new IllegalThreadStateException("Thread not started");
        TimeUnit.NANOSECONDS.timedJoin(this, TimeUnit.NANOSECONDS.convert(duration));
        return terminated;
    }

    public static int activeCount() {
        return Threads.aliveCount();
    }

    // Blocking and interruption

    public static native void yield();

    public static native void onSpinWait();

    public static native boolean holdsLock(Object object);

    public static void sleep(long millis) throws InterruptedException {
        sleep(millis, 0);
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        if (!Vm.sleep(toNanos(checkTimeout(millis), nanos))) throw new InterruptedException("sleep interrupted");
    }

    public static void sleep(Duration duration) throws InterruptedException {
        long nanos = TimeUnit.NANOSECONDS.convert(duration);
        if (nanos >= 0) sleep(nanos / 1_000_000, (int) (nanos % 1_000_000));
    }

    static long checkTimeout(long millis) {
        if (millis < 0) throw new IllegalArgumentException("timeout value is negative");
        return millis;
    }

    /** Saturates, at about 292 years. */
    static long toNanos(long millis, int nanos) {
        if (nanos < 0 || nanos > 999_999) throw new IllegalArgumentException("nanosecond timeout value out of range");
        return millis >= Long.MAX_VALUE / 1_000_000 ? Long.MAX_VALUE : millis * 1_000_000 + nanos;
    }

    public void interrupt() {
        synchronized (handleLock) {
            if (handle != 0) Vm.interrupt(handle);
            else interruptedWithoutHandle = true;
        }
    }

    public static boolean interrupted() {
        Thread self = currentThread();
        if (self.handle != 0) return Vm.isInterrupted(self.handle, true);
        // The main thread has no handle while it starts the shutdown hooks, whose `start` may be overridden.
        synchronized (self.handleLock) {
            boolean was = self.interruptedWithoutHandle;
            self.interruptedWithoutHandle = false;
            return was;
        }
    }

    public boolean isInterrupted() {
        if (this == currentThread() && handle != 0) return Vm.isInterrupted(handle, false);
        synchronized (handleLock) {
            return handle != 0 ? Vm.isInterrupted(handle, false) : interruptedWithoutHandle;
        }
    }

    /**
     * For {@code LockSupport}; not part of the Java API, and named so that no subclass clashes with it.
     * A late call may reach the record's next thread, to which it is a spurious wake-up, as park allows.
     */
    public final void unpark$() {
        long known = handle;
        if (known != 0) {
            Vm.unpark(known);
            return;
        }
        synchronized (handleLock) {
            if (handle != 0) Vm.unpark(handle);
            else permitWithoutHandle = started;
        }
    }

    // Attributes

    public final String getName() {
        return name;
    }

    public final synchronized void setName(String name) {
        if (name == null) throw new NullPointerException("name cannot be null");
        this.name = name;
    }

    public long getId() {
        return id;
    }

    public final long threadId() {
        return id;
    }

    public final boolean isVirtual() {
        return false;
    }

    public final boolean isDaemon() {
        return daemon;
    }

    public final void setDaemon(boolean on) {
        if (isAlive()) throw new IllegalThreadStateException();
        daemon = on;
    }

    public final int getPriority() {
        return priority;
    }

    /** Remembered, but with no effect on scheduling, as in HotSpot on Linux. */
    public final void setPriority(int priority) {
        if (priority < MIN_PRIORITY || priority > MAX_PRIORITY) throw new IllegalArgumentException();
        this.priority = priority;
    }

    public final ThreadGroup getThreadGroup() {
        return terminated ? null : ThreadGroup.MAIN;
    }

    public UncaughtExceptionHandler getUncaughtExceptionHandler() {
        return handler != null ? handler : getThreadGroup();
    }

    public void setUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        this.handler = handler;
    }

    public static UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
        return defaultHandler;
    }

    public static void setDefaultUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        defaultHandler = handler;
    }

    public static void dumpStack() {
        new Exception("Stack trace").printStackTrace();
    }

    /** A copy would keep the handle after the VM has given it to another thread. */
    protected Object clone() throws CloneNotSupportedException {
        throw new CloneNotSupportedException();
    }

    public String toString() {
        return "Thread[" + name + "," + priority + "," + (terminated ? "" : "main") + "]";
    }
}
