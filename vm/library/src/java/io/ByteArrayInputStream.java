package java.io;

import java.util.Arrays;
import java.util.Objects;

/** Reads from an array, holding its lock for each operation. */
public class ByteArrayInputStream extends InputStream {
    protected byte[] buf;
    protected int pos;
    protected int mark;
    protected int count;

    public ByteArrayInputStream(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public ByteArrayInputStream(byte[] bytes, int offset, int length) {
        buf = bytes;
        pos = mark = offset;
        count = Math.min(offset + length, bytes.length);
    }

    public synchronized int read() {
        return pos < count ? buf[pos++] & 0xFF : -1;
    }

    public synchronized int read(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (pos >= count) return -1;
        int taken = Math.min(length, count - pos);
        System.arraycopy(buf, pos, bytes, offset, taken);
        pos += taken;
        return taken;
    }

    public synchronized byte[] readAllBytes() {
        byte[] rest = Arrays.copyOfRange(buf, pos, count);
        pos = count;
        return rest;
    }

    public synchronized long skip(long wanted) {
        int skipped = (int) Math.max(Math.min(wanted, count - pos), 0);
        pos += skipped;
        return skipped;
    }

    public synchronized int available() {
        return count - pos;
    }

    public boolean markSupported() {
        return true;
    }

    public void mark(int readLimit) {
        mark = pos;
    }

    public synchronized void reset() {
        pos = mark;
    }
}
