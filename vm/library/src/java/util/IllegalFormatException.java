package java.util;

/** A format that is malformed or does not fit its arguments. */
public class IllegalFormatException extends IllegalArgumentException {
    IllegalFormatException(String message) {
        super(message);
    }
}
