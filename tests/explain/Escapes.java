/** Each way for an object to get out. */
public class Escapes {
    static class Audit {
        static Object last;

        static void log(Object entry) {
            last = entry;
        }
    }

    static class Box {
        Object content;
    }

    static final Object[] SHELF = new Object[1];
    static int count;

    static void throughInlinedCall() {
        StringBuffer text = new StringBuffer();
        Audit.log(text);
        text.append('a');
    }

    static void throughCall() {
        Object lock = new Object();
        outOfLine(lock);
        synchronized (lock) { count++; }
    }

    static void outOfLine(Object entry) {
        Audit.log(entry);
    }

    static void throughHolder() {
        Object lock = new Object();
        Box box = new Box();
        box.content = lock;
        Audit.last = box;
        synchronized (lock) { count++; }
    }

    static void intoArray() {
        Object lock = new Object();
        SHELF[0] = lock;
        synchronized (lock) { count++; }
    }

    static void thrown(boolean really) {
        Error lock = new Error();
        outOfLineThrow(lock, really);
        synchronized (lock) { count++; }
    }

    static void outOfLineThrow(Error error, boolean really) {
        if (really) throw error;
    }

    static void merged(int i) {
        Object lock = i % 2 == 0 ? new Object() : Audit.last;
        synchronized (lock) { count++; }
    }

    static Object returned() {
        return new Box();
    }

    static int hashed() {
        return new Box().hashCode();
    }

    static int indexed(int i) {
        int[] fixed = new int[4];
        int[] varying = new int[i + 1];
        return fixed[i % 4] + varying[i];
    }

    public static void main(String[] args) {
        for (int i = 0; i < 300; i++) {
            throughInlinedCall();
            throughCall();
            throughHolder();
            intoArray();
            thrown(false);
            merged(i);
            returned();
            hashed();
            indexed(i);
        }
    }
}
