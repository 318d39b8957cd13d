package java.nio.charset;

/** A character encoding. UTF-8 is the only one. */
public abstract class Charset {
    Charset() {}

    public static Charset defaultCharset() {
        return StandardCharsets.UTF_8;
    }

    public final String name() {
        return "UTF-8";
    }

    public final String toString() {
        return name();
    }
}
