package java.lang;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import mbvm.internal.Vm;

/** The VM's resources and its shutdown. */
public class Runtime {
    private static final Runtime INSTANCE = new Runtime();

    /** Held by the one thread that shuts down, so that a second exit blocks. */
    private final Object shutdownLock = new Object();

    private final Object hookLock = new Object();
    private List<Thread> hooks;
    private boolean shuttingDown;

    private Runtime() {}

    public static Runtime getRuntime() {
        return INSTANCE;
    }

    public native int availableProcessors();

    public native long maxMemory();

    public native long totalMemory();

    public native long freeMemory();

    public void gc() {
        System.gc();
    }

    public void exit(int status) {
        synchronized (shutdownLock) {
            runHooks();
            Vm.halt(status);
        }
    }

    public void halt(int status) {
        Vm.halt(status);
    }

    public void addShutdownHook(Thread hook) {
        synchronized (hookLock) {
            if (hook.isAlive()) throw new IllegalArgumentException("Hook already running");
            if (changeableHooks().contains(hook)) throw new IllegalArgumentException("Hook previously registered");
            hooks.add(hook);
        }
    }

    public boolean removeShutdownHook(Thread hook) {
        synchronized (hookLock) {
            return changeableHooks().remove(Objects.requireNonNull(hook));
        }
    }

    private List<Thread> changeableHooks() {
        if (shuttingDown) throw new IllegalStateException("Shutdown in progress");
        if (hooks == null) hooks = new ArrayList<>();
        return hooks;
    }

    void runHooks() {
        synchronized (shutdownLock) {
            synchronized (hookLock) {
                if (shuttingDown) return;
                shuttingDown = true;
            }
            if (hooks != null) startAndJoinHooks();
        }
    }

    private void startAndJoinHooks() {
        for (Thread hook : hooks) {
            if (hook.getState() == Thread.State.NEW) hook.start();
        }
        for (Thread hook : hooks) {
            while (hook.isAlive()) {
                try {
                    hook.join();
                } catch (InterruptedException ignored) {
                    // Shutdown cannot be called off.
                }
            }
        }
    }
}
