package java.lang;

import mbvm.internal.Vm;

/** Numbers and counts threads, with atomics, so that a program's lock statistics show its own locks. */
final class Threads {
    private static final int NAMES = Vm.fieldOffset(Threads.class, "names");
    private static final int IDS = Vm.fieldOffset(Threads.class, "ids");
    private static final int ALIVE = Vm.fieldOffset(Threads.class, "alive");
    private static final int NON_DAEMONS = Vm.fieldOffset(Threads.class, "nonDaemons");
    private static final Threads COUNTS = new Threads();

    private static volatile long waitingForOthers;

    // The main thread has id 1, and is counted from the start.
    private volatile int names;
    private volatile long ids = 2;
    private volatile int alive = 1;
    private volatile int nonDaemons = 1;

    private Threads() {}

    static String nextName() {
        return "Thread-".concat(Digits.decimal(Vm.getAndAdd(COUNTS, NAMES, 1)));
    }

    static long nextId() {
        Thread.anyCreated = true;
        return Vm.getAndAdd(COUNTS, IDS, 1L);
    }

    static int aliveCount() {
        return COUNTS.alive;
    }

    static void starting(Thread thread) {
        Vm.getAndAdd(COUNTS, ALIVE, 1);
        if (!thread.isDaemon()) Vm.getAndAdd(COUNTS, NON_DAEMONS, 1);
    }

    static void ended(Thread thread) {
        Vm.getAndAdd(COUNTS, ALIVE, -1);
        if (!thread.isDaemon() && Vm.getAndAdd(COUNTS, NON_DAEMONS, -1) == 1) {
            long waiter = waitingForOthers;
            if (waiter != 0) Vm.unpark(waiter);
        }
    }

    /** Waits until no non-daemon thread is left. The handle is the current thread's. */
    static void awaitNonDaemons(long handle) {
        waitingForOthers = handle;
        while (COUNTS.nonDaemons > 0) Vm.park(Vm.FOREVER);
    }
}
