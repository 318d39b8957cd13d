import java.io.ByteArrayOutputStream;

/** Layered streams: one thread encodes records through a synchronized checksum and buffer into a ByteArrayOutputStream. */
public class RecordWriter {
    interface Sink {
        void write(int b);
    }

    static final class Buffered implements Sink {
        private final ByteArrayOutputStream out;
        private final byte[] buffer = new byte[256];
        private int used;

        Buffered(ByteArrayOutputStream out) {
            this.out = out;
        }

        public synchronized void write(int b) {
            if (used == buffer.length) flush();
            buffer[used++] = (byte) b;
        }

        synchronized void flush() {
            out.write(buffer, 0, used);
            used = 0;
        }
    }

    static final class Checked implements Sink {
        private final Sink next;
        int checksum;

        Checked(Sink next) {
            this.next = next;
        }

        public synchronized void write(int b) {
            checksum = checksum * 31 + (byte) b;
            next.write(b);
        }
    }

    static void writeRecord(Sink out, int id, String name) {
        for (; id >= 128; id >>>= 7) out.write(id | 128);
        out.write(id);
        out.write(name.length());
        for (int i = 0; i < name.length(); i++) out.write(name.charAt(i));
    }

    static final String[] NAMES = {"Ada", "Barbara", "Edsger", "Leslie Lamport"};
    static ByteArrayOutputStream file = new ByteArrayOutputStream();
    static Buffered buffered = new Buffered(file);
    static Checked checked = new Checked(buffered);

    static void finishFile() {
        buffered.flush();
        int checksum = 0;
        for (byte b : file.toByteArray()) checksum = checksum * 31 + b;
        Harness.check(checksum == checked.checksum, "checksum");
        checked.checksum = 0;
        file.reset();
    }

    public static void main(String[] args) throws Exception {
        Harness.batches(ops -> {
            for (int i = 0; i < ops; i++) {
                writeRecord(checked, Harness.mix(i), NAMES[i & 3]);
                if ((i & 1023) == 1023) finishFile();
            }
            finishFile();
        });
    }
}
