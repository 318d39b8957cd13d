/** One lock of each kind that `mbvm explain programs/Greeter.java` can tell apart: elided, kept and coarsened. */
public class Greeter {
    static final StringBuffer LOG = new StringBuffer();

    static void greet(String name) {
        String text = new StringBuffer("Hello, ").append(name).toString();
        LOG.setLength(0);
        LOG.append(text);
    }

    public static void main(String[] args) {
        for (int i = 0; i < 100_000; i++) {
            greet("world");
        }
        System.out.println(LOG);
    }
}
