package java.io;

import java.util.Objects;

/** A source of bytes. */
public abstract class InputStream implements Closeable {
    public abstract int read() throws IOException;

    public int read(byte[] bytes) throws IOException {
        return read(bytes, 0, bytes.length);
    }

    public int read(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        int count = 0;
        for (int next; count < length && (next = read()) >= 0; count++) bytes[offset + count] = (byte) next;
        return count == 0 && length > 0 ? -1 : count;
    }

    public byte[] readAllBytes() throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        transferTo(all);
        return all.toByteArray();
    }

    public long transferTo(OutputStream out) throws IOException {
        byte[] chunk = new byte[1024];
        long total = 0;
        for (int count; (count = read(chunk)) >= 0; total += count) out.write(chunk, 0, count);
        return total;
    }

    public long skip(long count) throws IOException {
        long skipped = 0;
        while (skipped < count && read() >= 0) skipped++;
        return skipped;
    }

    public int available() throws IOException {
        return 0;
    }

    public boolean markSupported() {
        return false;
    }

    public void mark(int readLimit) {}

    public void reset() throws IOException {
        throw new IOException("mark/reset not supported");
    }

    public void close() throws IOException {}
}
