package java.lang;

/** A pattern switch that matched nothing, or an accessor that threw. */
public class MatchException extends RuntimeException {
    public MatchException(String message, Throwable cause) {
        super(message, cause);
    }
}
