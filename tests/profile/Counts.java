/** Takes a lock as often as the second argument says, in the way that the first names. */
public class Counts {
    static final Counts SHARED = new Counts();
    static volatile int barrier;
    int value;

    synchronized void increment() {
        value++;
    }

    static void shared() {
        SHARED.increment();
        barrier++;
    }

    static void local() {
        new Counts().increment();
    }

    public static void main(String[] args) {
        boolean isLocal = args[0].equals("local");
        for (int left = Integer.parseInt(args[1]); left > 0; left--) {
            if (isLocal) local();
            else shared();
        }
    }
}
