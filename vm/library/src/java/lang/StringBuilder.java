package java.lang;

import java.io.Serializable;

/** A growable string for one thread. */
public final class StringBuilder extends AbstractStringBuilder implements Serializable, Comparable<StringBuilder> {
    public StringBuilder() {
        super(16);
    }

    public StringBuilder(int capacity) {
        super(capacity);
    }

    public StringBuilder(String text) {
        super(text.length() + 16);
        add(text);
    }

    public StringBuilder(CharSequence text) {
        this(text.toString());
    }

    public StringBuilder append(String value) {
        add(value);
        return this;
    }

    public StringBuilder append(char value) {
        add(value);
        return this;
    }

    public StringBuilder append(int value) {
        add(value);
        return this;
    }

    public StringBuilder append(long value) {
        add(value);
        return this;
    }

    public StringBuilder append(boolean value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(float value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(double value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(char[] value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(Object value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(CharSequence value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(StringBuffer value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(char[] chars, int offset, int length) {
        add(new String(chars, offset, length));
        return this;
    }

    public StringBuilder append(CharSequence text, int start, int end) {
        add(String.valueOf(text).substring(start, end));
        return this;
    }

    public StringBuilder appendCodePoint(int codePoint) {
        add(Character.toString(codePoint));
        return this;
    }

    public StringBuilder repeat(CharSequence text, int times) {
        add(String.valueOf(text).repeat(times));
        return this;
    }

    public StringBuilder repeat(int codePoint, int times) {
        add(Character.toString(codePoint).repeat(times));
        return this;
    }

    public StringBuilder insert(int offset, String value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, char value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, int value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, long value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, boolean value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, float value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, double value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, char[] value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, Object value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, CharSequence value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder replace(int start, int end, String text) {
        splice(start, end, text);
        return this;
    }

    public StringBuilder delete(int start, int end) {
        splice(start, end, "");
        return this;
    }

    public StringBuilder deleteCharAt(int index) {
        splice(checkIndex(index), index + 1, "");
        return this;
    }

    public StringBuilder reverse() {
        reverseInPlace();
        return this;
    }

    public int compareTo(StringBuilder other) {
        return text().compareTo(other.text());
    }

    public String toString() {
        return text();
    }
}
