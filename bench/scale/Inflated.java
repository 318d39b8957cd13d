/** Inflates the given number of objects, by hashing each while it is held, and drops them. */
public class Inflated {
    static Object last;

    public static void main(String[] args) {
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            last = new Object();
            synchronized (last) {
                last.hashCode();
            }
        }
    }
}
