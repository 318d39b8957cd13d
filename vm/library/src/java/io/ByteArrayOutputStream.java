package java.io;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;

/** Collects bytes in an array, holding its lock for each operation. */
public class ByteArrayOutputStream extends OutputStream {
    protected byte[] buf;
    protected int count;

    public ByteArrayOutputStream() {
        this(32);
    }

    public ByteArrayOutputStream(int capacity) {
        if (capacity < 0) throw new IllegalArgumentException("Negative initial size: " + capacity);
        buf = new byte[capacity];
    }

    public synchronized void write(int value) {
        if (count == buf.length) grow(1);
        buf[count++] = (byte) value;
    }

    public synchronized void write(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length > buf.length - count) grow(length);
        System.arraycopy(bytes, offset, buf, count, length);
        count += length;
    }

    private void grow(int extra) {
        buf = Arrays.copyOf(buf, (int) Math.min(Math.max(2L * buf.length, (long) count + extra), Integer.MAX_VALUE));
    }

    public void writeBytes(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    public synchronized void writeTo(OutputStream out) throws IOException {
        out.write(buf, 0, count);
    }

    public synchronized void reset() {
        count = 0;
    }

    public synchronized int size() {
        return count;
    }

    public synchronized byte[] toByteArray() {
        return Arrays.copyOf(buf, count);
    }

    public synchronized String toString() {
        return new String(buf, 0, count);
    }

    public String toString(Charset charset) {
        return toString();
    }
}
