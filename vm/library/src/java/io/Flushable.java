package java.io;

/** A destination that may buffer. */
public interface Flushable {
    void flush() throws IOException;
}
