package mbvm.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;

/** Standard output or standard error, unbuffered. */
public final class StandardStream extends OutputStream {
    private final int descriptor;

    public StandardStream(int descriptor) {
        this.descriptor = descriptor;
    }

    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    public void write(byte[] bytes, int offset, int length) throws IOException {
        if ((offset | length) < 0 || length > bytes.length - offset || !Vm.write(descriptor, bytes, offset, length)) {
            fail(bytes, offset, length);
        }
    }

    /** Apart from {@code write}, so that a program that only prints loads no exception class. */
    private static void fail(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        throw new IOException("Write failed");
    }
}
