import java.util.Vector;

/** Logger: one thread logs through a hierarchy that locks each logger, then each appender. Most lines are filtered out. */
public class LoggerChain {
    interface Appender {
        void append(String logger, String message, int number);
    }

    static final class LineAppender implements Appender {
        private final StringBuffer line = new StringBuffer();
        long characters;

        public synchronized void append(String logger, String message, int number) {
            line.setLength(0);
            line.append('[').append(logger).append("] ").append(message).append(number).append('\n');
            characters += line.length();
        }
    }

    static final class CountingAppender implements Appender {
        long lines;

        public synchronized void append(String logger, String message, int number) {
            lines++;
        }
    }

    static final class Logger {
        final Vector<Appender> appenders = new Vector<>();
        private final Logger parent;
        private final String name;
        private int level = -1;

        Logger(Logger parent, String name) {
            this.parent = parent;
            this.name = name;
        }

        synchronized int threshold() {
            return level >= 0 ? level : parent.threshold();
        }

        void log(int level, String message, int number) {
            if (level < threshold()) return;
            for (Logger logger = this; logger != null; logger = logger.parent) {
                synchronized (logger) {
                    for (int i = 0; i < logger.appenders.size(); i++) logger.appenders.get(i).append(name, message, number);
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Logger root = new Logger(null, "root"), app = new Logger(root, "app"), db = new Logger(app, "app.db");
        LineAppender text = new LineAppender();
        CountingAppender counter = new CountingAppender();
        root.level = 3;
        root.appenders.add(text);
        app.appenders.add(counter);
        Harness.batches(ops -> {
            text.characters = counter.lines = 0;
            for (int i = 0; i < ops; i++) db.log(i & 3, "fetched row ", 100 + (i & 511));
            Harness.check(counter.lines == ops / 4 && text.characters == counter.lines * 25, "lines and characters");
        });
    }
}
