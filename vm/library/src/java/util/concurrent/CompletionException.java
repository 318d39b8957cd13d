package java.util.concurrent;

/** The failure of a {@link CompletableFuture}, unchecked. */
public class CompletionException extends RuntimeException {
    public CompletionException(String message, Throwable cause) {
        super(message, cause);
    }

    public CompletionException(Throwable cause) {
        super(cause);
    }
}
