package java.util.concurrent;

/** A request for the result of a cancelled task. */
public class CancellationException extends IllegalStateException {
    public CancellationException() {}

    public CancellationException(String message) {
        super(message);
    }
}
