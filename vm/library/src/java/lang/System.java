package java.lang;

import java.io.PrintStream;
import java.util.Hashtable;
import java.util.Objects;
import mbvm.internal.StandardStream;
import mbvm.internal.Vm;

/** Standard streams, clocks, properties and array copying. */
public final class System {
    // Not final, so that setOut and setErr need no help from the VM.
    public static PrintStream out = new PrintStream(new StandardStream(1));
    public static PrintStream err = new PrintStream(new StandardStream(2));

    private System() {}

    public static void setOut(PrintStream stream) {
        out = stream;
    }

    public static void setErr(PrintStream stream) {
        err = stream;
    }

    public static native long nanoTime();

    public static native long currentTimeMillis();

    public static native void arraycopy(Object source, int from, Object target, int to, int length);

    public static native int identityHashCode(Object object);

    public static native void gc();

    public static void exit(int status) {
        Runtime.getRuntime().exit(status);
    }

    public static String lineSeparator() {
        return "\n";
    }

    public static String getenv(String name) {
        return Vm.environment(Objects.requireNonNull(name));
    }

    public static String getProperty(String key) {
        return Properties.ALL.get(checkKey(key));
    }

    public static String getProperty(String key, String fallback) {
        return Properties.ALL.getOrDefault(checkKey(key), fallback);
    }

    public static String setProperty(String key, String value) {
        return Properties.ALL.put(checkKey(key), value);
    }

    public static String clearProperty(String key) {
        return Properties.ALL.remove(checkKey(key));
    }

    private static String checkKey(String key) {
        if (key == null) throw new NullPointerException("key can't be null");
        if (key.isEmpty()) throw new IllegalArgumentException("key can't be empty");
        return key;
    }

    /** A class of its own, so that the table is built on first use. */
    private static final class Properties {
        static final Hashtable<String, String> ALL = new Hashtable<>();

        static {
            ALL.put("java.vm.name", "mbvm");
            ALL.put("os.name", "Linux");
            ALL.put("os.arch", "amd64");
            ALL.put("file.encoding", "UTF-8");
            ALL.put("file.separator", "/");
            ALL.put("path.separator", ":");
            ALL.put("line.separator", "\n");
            String[] given = Vm.properties();
            for (int i = 0; i < given.length; i += 2) ALL.put(given[i], given[i + 1]);
        }
    }
}
