package java.lang;

import mbvm.internal.Vm;

/** The root of the class hierarchy, and every object's monitor. */
public class Object {
    public Object() {}

    public final native Class<?> getClass();

    public native int hashCode();

    public boolean equals(Object other) {
        return this == other;
    }

    protected Object clone() throws CloneNotSupportedException {
        if (!(this instanceof Cloneable)) throw new CloneNotSupportedException(getClass().getName());
        return Vm.copy(this);
    }

    public String toString() {
        return getClass().getName() + "@" + Integer.toHexString(hashCode());
    }

    public final native void notify();

    public final native void notifyAll();

    public final void wait() throws InterruptedException {
        if (!wait0(Vm.FOREVER)) throw new InterruptedException();
    }

    public final void wait(long millis) throws InterruptedException {
        wait(Thread.checkTimeout(millis), 0);
    }

    public final void wait(long millis, int nanos) throws InterruptedException {
        if (millis < 0) throw new IllegalArgumentException("timeoutMillis value is negative");
        long timeout = Thread.toNanos(millis, nanos);
        if (!wait0(timeout == 0 ? Vm.FOREVER : timeout)) throw new InterruptedException();
    }

    /** Checks ownership first. Returns false, with the flag cleared, if interrupted. */
    private native boolean wait0(long nanosOrForever);

    /** Never called by the VM. */
    protected void finalize() throws Throwable {}
}
