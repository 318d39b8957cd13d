package java.nio.charset;

/** The available encodings. */
public final class StandardCharsets {
    public static final Charset UTF_8 = new Charset() {};

    private StandardCharsets() {}
}
