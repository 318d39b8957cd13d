package java.lang;

import java.io.Serializable;

/** A growable string whose every operation holds its lock. */
public final class StringBuffer extends AbstractStringBuilder implements Serializable, Comparable<StringBuffer> {
    public StringBuffer() {
        super(16);
    }

    public StringBuffer(int capacity) {
        super(capacity);
    }

    public StringBuffer(String text) {
        super(text.length() + 16);
        add(text);
    }

    public StringBuffer(CharSequence text) {
        this(text.toString());
    }

    public synchronized StringBuffer append(String value) {
        add(value);
        return this;
    }

    public synchronized StringBuffer append(char value) {
        add(value);
        return this;
    }

    public synchronized StringBuffer append(int value) {
        add(value);
        return this;
    }

    public synchronized StringBuffer append(long value) {
        add(value);
        return this;
    }

    public synchronized StringBuffer append(boolean value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(float value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(double value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(char[] value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(Object value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(CharSequence value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(StringBuffer value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(char[] chars, int offset, int length) {
        add(new String(chars, offset, length));
        return this;
    }

    public synchronized StringBuffer append(CharSequence text, int start, int end) {
        add(String.valueOf(text).substring(start, end));
        return this;
    }

    public synchronized StringBuffer appendCodePoint(int codePoint) {
        add(Character.toString(codePoint));
        return this;
    }

    public synchronized StringBuffer repeat(CharSequence text, int times) {
        add(String.valueOf(text).repeat(times));
        return this;
    }

    public synchronized StringBuffer repeat(int codePoint, int times) {
        add(Character.toString(codePoint).repeat(times));
        return this;
    }

    public synchronized StringBuffer insert(int offset, String value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, char value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, int value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, long value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, boolean value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, float value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, double value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, char[] value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, Object value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, CharSequence value) {
        insertText(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer replace(int start, int end, String text) {
        splice(start, end, text);
        return this;
    }

    public synchronized StringBuffer delete(int start, int end) {
        splice(start, end, "");
        return this;
    }

    public synchronized StringBuffer deleteCharAt(int index) {
        splice(checkIndex(index), index + 1, "");
        return this;
    }

    public synchronized StringBuffer reverse() {
        reverseInPlace();
        return this;
    }

    public synchronized int compareTo(StringBuffer other) {
        return text().compareTo(other.text());
    }

    public synchronized String toString() {
        return text();
    }

    public synchronized int length() {
        return super.length();
    }

    public synchronized int capacity() {
        return super.capacity();
    }

    public synchronized void ensureCapacity(int capacity) {
        super.ensureCapacity(capacity);
    }

    public synchronized void trimToSize() {
        super.trimToSize();
    }

    public synchronized void setLength(int length) {
        super.setLength(length);
    }

    public synchronized char charAt(int index) {
        return super.charAt(index);
    }

    public synchronized void setCharAt(int index, char c) {
        super.setCharAt(index, c);
    }

    public synchronized String substring(int start) {
        return super.substring(start);
    }

    public synchronized String substring(int start, int end) {
        return super.substring(start, end);
    }

    public synchronized int indexOf(String target, int from) {
        return super.indexOf(target, from);
    }

    public synchronized int lastIndexOf(String target, int from) {
        return super.lastIndexOf(target, from);
    }
}
