package java.lang;

/** The one group, which all threads are in. */
public class ThreadGroup implements Thread.UncaughtExceptionHandler {
    static final ThreadGroup MAIN = new ThreadGroup();

    private ThreadGroup() {}

    public final String getName() {
        return "main";
    }

    public int activeCount() {
        return Thread.activeCount();
    }

    public void uncaughtException(Thread thread, Throwable exception) {
        Thread.UncaughtExceptionHandler fallback = Thread.getDefaultUncaughtExceptionHandler();
        if (fallback != null) {
            fallback.uncaughtException(thread, exception);
            return;
        }
        synchronized (System.err) {
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            exception.printStackTrace(System.err);
        }
    }
}
