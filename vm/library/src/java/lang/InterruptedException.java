package java.lang;

/** An interrupt that ended a wait. */
public class InterruptedException extends Exception {
    public InterruptedException() {}

    public InterruptedException(String message) {
        super(message);
    }
}
