/** Ends biases for each cause, and then throws. */
public class Revoking {
    static class Hashed {}

    static class Awaited {}

    static class Passed {}

    static int count;

    static void lock(Object... objects) {
        for (Object object : objects) {
            synchronized (object) {
                count++;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Object hashed = new Hashed(), awaited = new Awaited();
        lock(hashed);
        count += hashed.hashCode();
        synchronized (awaited) {
            awaited.wait(1);
        }
        Object[] passed = new Object[30];
        for (int i = 0; i < passed.length; i++) passed[i] = new Passed();
        lock(passed);
        Thread other = new Thread(() -> lock(passed), "other");
        other.start();
        other.join();
        System.gc();
        throw new IllegalStateException();
    }
}
