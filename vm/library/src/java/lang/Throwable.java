package java.lang;

import java.io.PrintStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mbvm.internal.Vm;

/**
 * The root of all exceptions. An instance whose fields are all zero is valid, so the VM can make
 * one without running Java code, as it must when the stack or the heap is full.
 */
public class Throwable implements Serializable {
    private static final int MAX_FRAMES = 1024;

    private String message;
    private Throwable cause;
    private boolean causeIsSet;

    /** What {@link Vm#backtrace} gave; decoded only when someone looks. */
    private long[] backtrace;

    private StackTraceElement[] stackTrace;
    private Throwable[] suppressed;
    private boolean suppressionDisabled;
    private boolean stackTraceDisabled;

    public Throwable() {
        fillInStackTrace();
    }

    public Throwable(String message) {
        this.message = message;
        fillInStackTrace();
    }

    public Throwable(String message, Throwable cause) {
        this(message, cause, true, true);
    }

    public Throwable(Throwable cause) {
        this(cause == null ? null : cause.toString(), cause);
    }

    protected Throwable(String message, Throwable cause, boolean enableSuppression, boolean writableStackTrace) {
        this.message = message;
        this.cause = cause;
        causeIsSet = true;
        suppressionDisabled = !enableSuppression;
        stackTraceDisabled = !writableStackTrace;
        if (writableStackTrace) fillInStackTrace();
    }

    public String getMessage() {
        return message;
    }

    public String getLocalizedMessage() {
        return getMessage();
    }

    public synchronized Throwable getCause() {
        return cause;
    }

    public synchronized Throwable initCause(Throwable cause) {
        if (causeIsSet) {
            throw new IllegalStateException("Can't overwrite cause with " + (cause == null ? "a null" : cause), this);
        }
        if (cause == this) throw new IllegalArgumentException("Self-causation not permitted", this);
        this.cause = cause;
        causeIsSet = true;
        return this;
    }

    public synchronized Throwable fillInStackTrace() {
        if (!stackTraceDisabled) {
            backtrace = Vm.backtrace();
            stackTrace = null;
        }
        return this;
    }

    public synchronized StackTraceElement[] getStackTrace() {
        if (stackTrace == null) stackTrace = decode(backtrace == null ? new long[0] : backtrace);
        return stackTrace.clone();
    }

    public synchronized void setStackTrace(StackTraceElement[] frames) {
        StackTraceElement[] copy = frames.clone();
        for (int i = 0; i < copy.length; i++) {
            if (copy[i] == null) throw new NullPointerException("stackTrace[" + i + "]");
        }
        if (!stackTraceDisabled) stackTrace = copy;
    }

    /** Leaves out the frames that built this exception, and those of the VM's own plumbing. */
    private StackTraceElement[] decode(long[] frames) {
        StackTraceElement[] kept = new StackTraceElement[Math.min(frames.length / 2, MAX_FRAMES)];
        int count = 0;
        for (int i = 0; i < frames.length && count < kept.length; i += 2) {
            Class<?> owner = Vm.methodOwner(frames[i]);
            String method = Vm.methodName(frames[i]);
            boolean builds = method.equals("<init>") || method.equals("fillInStackTrace");
            if (count == 0 && builds && owner.isInstance(this) || isPlumbing(owner, method)) continue;
            int line = frames[i + 1] == 0 ? -1 : (int) frames[i + 1];
            kept[count++] = new StackTraceElement(owner.getName(), method, Vm.methodFile(frames[i]), line);
        }
        return Arrays.copyOf(kept, count);
    }

    private static boolean isPlumbing(Class<?> owner, String method) {
        return owner == Vm.class
                || owner == Thread.class && method.equals("runStarted")
                || owner.getName().contains("$$Lambda");
    }

    public final synchronized void addSuppressed(Throwable exception) {
        if (exception == this) throw new IllegalArgumentException("Self-suppression not permitted", exception);
        if (exception == null) throw new NullPointerException("Cannot suppress a null exception.");
        if (suppressionDisabled) return;
        suppressed = suppressed == null ? new Throwable[1] : Arrays.copyOf(suppressed, suppressed.length + 1);
        suppressed[suppressed.length - 1] = exception;
    }

    public final synchronized Throwable[] getSuppressed() {
        return suppressed == null ? new Throwable[0] : suppressed.clone();
    }

    public String toString() {
        String text = getLocalizedMessage();
        return text == null ? getClass().getName() : getClass().getName() + ": " + text;
    }

    public void printStackTrace() {
        printStackTrace(System.err);
    }

    public void printStackTrace(PrintStream out) {
        synchronized (out) {
            print(out, "", "", new StackTraceElement[0], new ArrayList<>());
        }
    }

    private void print(PrintStream out, String indent, String label, StackTraceElement[] outer, List<Throwable> seen) {
        for (int i = 0; i < seen.size(); i++) {
            if (seen.get(i) == this) {
                out.println(indent + label + "[CIRCULAR REFERENCE: " + this + "]");
                return;
            }
        }
        seen.add(this);
        StackTraceElement[] frames = getStackTrace();
        int shared = 0;
        while (shared < Math.min(frames.length, outer.length)
                && frames[frames.length - 1 - shared].equals(outer[outer.length - 1 - shared])) {
            shared++;
        }
        out.println(indent + label + this);
        for (int i = 0; i < frames.length - shared; i++) out.println(indent + "\tat " + frames[i]);
        if (shared > 0) out.println(indent + "\t... " + shared + " more");
        for (Throwable other : getSuppressed()) other.print(out, indent + "\t", "Suppressed: ", frames, seen);
        Throwable reason = getCause();
        if (reason != null) reason.print(out, indent, "Caused by: ", frames, seen);
    }
}
