import java.util.Vector;

/** Each place that a shared object can come from, and locks that stay in the interpreter. */
public class Origins {
    static final Object[] STRIPES = { new Object(), new Object() };
    static final Vector<String> NAMES = new Vector<>();
    static int count;

    synchronized void receiver() {
        count++;
    }

    static int field() {
        return NAMES.size();
    }

    static void element(int i) {
        synchronized (STRIPES[i % 2]) { count++; }
    }

    static void result() {
        synchronized (outOfLine()) { count++; }
    }

    static Object outOfLine() {
        return STRIPES[0];
    }

    static synchronized void global() {
        count++;
    }

    static void longLoop() {
        Object lock = new Object();
        synchronized (lock) { count++; }
        for (int i = 0; i < 5000; i++) {
            synchronized (lock) { outOfLine(); }
        }
    }

    public static void main(String[] args) {
        Origins origins = new Origins();
        for (int i = 0; i < 300; i++) {
            origins.receiver();
            field();
            element(i);
            result();
            global();
        }
        longLoop();
        NAMES.add("once");
        if (args.length > 0) {
            synchronized (args) { count++; }
        }
    }
}
