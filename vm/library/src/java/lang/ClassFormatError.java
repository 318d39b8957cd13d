package java.lang;

/** A malformed class. */
public class ClassFormatError extends LinkageError {
    public ClassFormatError() {}

    public ClassFormatError(String message) {
        super(message);
    }
}
