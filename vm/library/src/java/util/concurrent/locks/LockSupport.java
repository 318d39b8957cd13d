package java.util.concurrent.locks;

import java.util.concurrent.TimeUnit;
import mbvm.internal.Vm;

/** Blocks and wakes threads, each of which has one permit. */
public class LockSupport {
    private LockSupport() {}

    public static void park() {
        Vm.park(Vm.FOREVER);
    }

    public static void park(Object blocker) {
        park();
    }

    public static void parkNanos(long nanos) {
        if (nanos > 0) Vm.park(nanos);
    }

    public static void parkNanos(Object blocker, long nanos) {
        parkNanos(nanos);
    }

    public static void parkUntil(long epochMillis) {
        long now = System.currentTimeMillis();
        if (epochMillis > now) parkNanos(TimeUnit.MILLISECONDS.toNanos(epochMillis - now));
    }

    public static void parkUntil(Object blocker, long epochMillis) {
        parkUntil(epochMillis);
    }

    public static void unpark(Thread thread) {
        if (thread != null) thread.unpark$();
    }
}
