package java.util.concurrent.locks;

/** A shared lock and an exclusive one that exclude each other. */
public interface ReadWriteLock {
    Lock readLock();

    Lock writeLock();
}
