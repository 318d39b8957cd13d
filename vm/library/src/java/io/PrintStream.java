package java.io;

import java.nio.charset.Charset;
import java.util.Locale;

/** Prints values as UTF-8. Each call is one write, made under the stream's lock; failures only set a flag. */
public class PrintStream extends FilterOutputStream implements Appendable {
    private final boolean autoFlush;
    private boolean closed;
    private boolean failed;

    public PrintStream(OutputStream out) {
        this(out, false);
    }

    public PrintStream(OutputStream out, boolean autoFlush) {
        super(out);
        if (out == null) throw new NullPointerException("Null output stream");
        this.autoFlush = autoFlush;
    }

    public PrintStream(OutputStream out, boolean autoFlush, Charset charset) {
        this(out, autoFlush);
    }

    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    public synchronized void write(byte[] bytes, int offset, int length) {
        try {
            if (closed) failed = true;
            else out.write(bytes, offset, length);
            if (autoFlush) flush();
        } catch (IOException e) {
            failed = true;
        }
    }

    public synchronized void flush() {
        try {
            if (!closed) out.flush();
        } catch (IOException e) {
            failed = true;
        }
    }

    public synchronized void close() {
        try {
            if (!closed) super.close();
        } catch (IOException e) {
            failed = true;
        }
        closed = true;
    }

    public synchronized boolean checkError() {
        flush();
        return failed;
    }

    private void emit(String text) {
        byte[] bytes = (text == null ? "null" : text).getBytes();
        write(bytes, 0, bytes.length);
    }

    private void emitLine(String text) {
        emit((text == null ? "null" : text).concat("\n"));
    }

    public void print(String text) {
        emit(text);
    }

    public void println(String text) {
        emitLine(text);
    }

    public void println() {
        emit("\n");
    }

    public void print(boolean value) {
        emit(String.valueOf(value));
    }

    public void println(boolean value) {
        emitLine(String.valueOf(value));
    }

    public void print(char value) {
        emit(String.valueOf(value));
    }

    public void println(char value) {
        emitLine(String.valueOf(value));
    }

    public void print(int value) {
        emit(String.valueOf(value));
    }

    public void println(int value) {
        emitLine(String.valueOf(value));
    }

    public void print(long value) {
        emit(String.valueOf(value));
    }

    public void println(long value) {
        emitLine(String.valueOf(value));
    }

    public void print(float value) {
        emit(String.valueOf(value));
    }

    public void println(float value) {
        emitLine(String.valueOf(value));
    }

    public void print(double value) {
        emit(String.valueOf(value));
    }

    public void println(double value) {
        emitLine(String.valueOf(value));
    }

    public void print(char[] value) {
        emit(String.valueOf(value));
    }

    public void println(char[] value) {
        emitLine(String.valueOf(value));
    }

    public void print(Object value) {
        emit(String.valueOf(value));
    }

    public void println(Object value) {
        emitLine(String.valueOf(value));
    }

    public PrintStream printf(String format, Object... arguments) {
        return format(format, arguments);
    }

    public PrintStream printf(Locale locale, String format, Object... arguments) {
        return format(format, arguments);
    }

    public PrintStream format(String format, Object... arguments) {
        emit(String.format(format, arguments));
        return this;
    }

    public PrintStream format(Locale locale, String format, Object... arguments) {
        return format(format, arguments);
    }

    public PrintStream append(char c) {
        print(c);
        return this;
    }

    public PrintStream append(CharSequence text) {
        print(String.valueOf(text));
        return this;
    }

    public PrintStream append(CharSequence text, int start, int end) {
        return append(String.valueOf(text).substring(start, end));
    }
}
