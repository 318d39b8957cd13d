package java.util.concurrent;

import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** A lock that can run a piece of code under itself. */
final class Guard extends ReentrantLock {
    Guard(boolean fair) {
        super(fair);
    }

    <T> T get(Supplier<T> body) {
        lock();
        try {
            return body.get();
        } finally {
            unlock();
        }
    }

    void run(Runnable body) {
        get(() -> {
            body.run();
            return null;
        });
    }
}
