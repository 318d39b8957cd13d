package java.util;

/** A look at the top of an empty {@link Stack}. */
public class EmptyStackException extends RuntimeException {
    public EmptyStackException() {}
}
