package java.lang;

/** What {@link StringBuilder} and {@link StringBuffer} share. Nothing here locks. */
abstract class AbstractStringBuilder implements Appendable, CharSequence {
    /** Encoded as in {@link String}, except that a builder stays wide once it has been. */
    private byte[] value;

    private boolean wide;
    private int count;

    AbstractStringBuilder(int capacity) {
        value = new byte[capacity];
    }

    // The hot paths handle Latin-1 text that fits, and leave the rest to `splice`.

    final void add(String text) {
        if (text == null) text = "null";
        byte[] added = text.value;
        int end = count;
        if (wide | text.wide || added.length > value.length - end) {
            splice(end, end, text);
        } else {
            System.arraycopy(added, 0, value, end, added.length);
            count = end + added.length;
        }
    }

    final void add(char c) {
        int end = count;
        if (wide || c > 0xFF || end >= value.length) {
            splice(end, end, String.valueOf(c));
        } else {
            value[end] = (byte) c;
            count = end + 1;
        }
    }

    final void add(long number) {
        int end = count, length = Digits.decimalLength(number);
        if (wide || length > value.length - end) {
            splice(end, end, Digits.decimal(number));
        } else {
            Digits.writeDecimal(number, value, end + length);
            count = end + length;
        }
    }

    final String text() {
        return String.slice(value, wide, 0, count);
    }

    /** Replaces a range, whose end may lie past the last character. */
    final void splice(int start, int end, String text) {
        int oldCount = count, length = text.length();
        end = Math.min(end, oldCount);
        if (start < 0 || start > end) throw outside("start " + start + ", end " + end + ", length ");
        int newCount = oldCount - (end - start) + length;
        if (text.wide && !wide) widen();
        reserve(newCount);
        int shift = wide ? 1 : 0;
        if (end < oldCount) {
            System.arraycopy(value, end << shift, value, start + length << shift, oldCount - end << shift);
        }
        if (wide == text.wide) {
            System.arraycopy(text.value, 0, value, start << shift, length << shift);
        } else {
            for (int i = 0; i < length; i++) String.put(value, true, start + i, text.charAt(i));
        }
        count = newCount;
    }

    final void insertText(int offset, String text) {
        if (offset < 0 || offset > count) throw outside("offset " + offset + ", length ");
        splice(offset, offset, text);
    }

    /** A negative length is one that overflowed. */
    private void reserve(int length) {
        int shift = wide ? 1 : 0, capacity = value.length >> shift;
        if (length >= 0 && length <= capacity) return;
        int limit = Integer.MAX_VALUE - 8 >> shift;
        if (length < 0 || length > limit) throw new OutOfMemoryError("Requested array size exceeds VM limit");
        resize((int) Math.max(length, Math.min(2L * capacity + 2, limit)) << shift);
    }

    private void resize(int bytes) {
        byte[] resized = new byte[bytes];
        System.arraycopy(value, 0, resized, 0, Math.min(value.length, bytes));
        value = resized;
    }

    private void widen() {
        byte[] widened = new byte[2 * value.length];
        for (int i = 0; i < count; i++) widened[2 * i] = value[i];
        value = widened;
        wide = true;
    }

    final int checkIndex(int index) {
        if (index < 0 || index >= count) throw outside("index " + index + ", length ");
        return index;
    }

    private StringIndexOutOfBoundsException outside(String messageBeforeLength) {
        return new StringIndexOutOfBoundsException(messageBeforeLength + count);
    }

    final void reverseInPlace() {
        for (int i = 0, j = count - 1; i < j; i++, j--) swap(i, j);
        for (int i = 0; wide && i + 1 < count; i++) {
            if (Character.isLowSurrogate(get(i)) && Character.isHighSurrogate(get(i + 1))) swap(i, ++i);
        }
    }

    private char get(int index) {
        return String.get(value, wide, index);
    }

    private void swap(int i, int j) {
        char first = get(i);
        String.put(value, wide, i, get(j));
        String.put(value, wide, j, first);
    }

    public int length() {
        return count;
    }

    public int capacity() {
        return wide ? value.length >> 1 : value.length;
    }

    public void ensureCapacity(int capacity) {
        if (capacity > 0) reserve(capacity);
    }

    public void trimToSize() {
        resize(wide ? 2 * count : count);
    }

    public void setLength(int length) {
        if (length < 0 || length > count) pad(length);
        count = length;
    }

    private void pad(int length) {
        if (length < 0) throw new StringIndexOutOfBoundsException("String index out of range: " + length);
        reserve(length);
        for (int i = count; i < length; i++) String.put(value, wide, i, '\0');
    }

    public char charAt(int index) {
        return get(checkIndex(index));
    }

    public void setCharAt(int index, char c) {
        checkIndex(index);
        if (c > 0xFF && !wide) widen();
        String.put(value, wide, index, c);
    }

    public String substring(int start) {
        return range(start, count);
    }

    public String substring(int start, int end) {
        return range(start, end);
    }

    private String range(int start, int end) {
        if (start < 0 || start > end || end > count) throw outside("start " + start + ", end " + end + ", length ");
        return String.slice(value, wide, start, end);
    }

    public CharSequence subSequence(int start, int end) {
        return substring(start, end);
    }

    public int indexOf(String target) {
        return indexOf(target, 0);
    }

    public int indexOf(String target, int from) {
        return text().indexOf(target, from);
    }

    public int lastIndexOf(String target) {
        return lastIndexOf(target, Integer.MAX_VALUE);
    }

    public int lastIndexOf(String target, int from) {
        return text().lastIndexOf(target, from);
    }
}
