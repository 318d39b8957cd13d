package java.util;

/** Joins strings with a delimiter, between a prefix and a suffix. */
public final class StringJoiner {
    private final StringBuilder text;
    private final String delimiter;
    private final String suffix;
    private String emptyValue;
    private boolean any;

    public StringJoiner(CharSequence delimiter) {
        this(delimiter, "", "");
    }

    public StringJoiner(CharSequence delimiter, CharSequence prefix, CharSequence suffix) {
        text = new StringBuilder(prefix);
        this.delimiter = delimiter.toString();
        this.suffix = suffix.toString();
    }

    public StringJoiner setEmptyValue(CharSequence value) {
        emptyValue = value.toString();
        return this;
    }

    public StringJoiner add(CharSequence part) {
        if (any) text.append(delimiter);
        text.append(part);
        any = true;
        return this;
    }

    public int length() {
        return toString().length();
    }

    public String toString() {
        return any || emptyValue == null ? text.toString().concat(suffix) : emptyValue;
    }
}
