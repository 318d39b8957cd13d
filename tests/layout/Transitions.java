import org.openjdk.jol.info.ClassLayout;

/** Prints the mark word after each event that can change it. */
public class Transitions {
    static class Lock {}

    static class Parcel {}

    static Object garbage;

    static String mark(Object object) {
        String row = ClassLayout.parseInstance(object).toPrintable().split("\n")[2];
        return row.substring(row.indexOf("0x"));
    }

    static void show(String step, Object object) {
        String mark = mark(object);
        if (!mark.equals(mark(object))) throw new AssertionError("looking changed the header");
        System.out.println(step + ": " + mark);
    }

    static void lockTwice(String what, Object object) {
        synchronized (object) {
            String outer = mark(object);
            synchronized (object) {
                if (!outer.equals(mark(object))) throw new AssertionError("recursion changed the header");
                show(what + ", held", object);
            }
        }
        show(what + ", left", object);
    }

    static void touch(Object object) {
        synchronized (object) {
            garbage = object;
        }
    }

    static Lock biased() {
        Lock lock = new Lock();
        touch(lock);
        return lock;
    }

    static void inAnotherThread(Runnable action) throws InterruptedException {
        Thread thread = new Thread(action);
        thread.start();
        thread.join();
    }

    static void locking() throws InterruptedException {
        Lock lock = new Lock();
        show("fresh", lock);
        show("fresh array", new int[1]);
        lockTwice("first thread", lock);
        inAnotherThread(() -> lockTwice("second thread", lock));
        lockTwice("first thread again", lock);

        Lock wanted = new Lock();
        Thread rival = new Thread(() -> touch(wanted));
        synchronized (wanted) {
            rival.start();
            while (rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            show("second thread blocked", wanted);
        }
        rival.join();
        show("both left", wanted);
    }

    static void hashing() {
        Lock fresh = new Lock(), idle = biased(), held = biased();
        String hash = String.format("hash: 0x%08x", fresh.hashCode());
        if (!mark(fresh).contains(hash)) throw new AssertionError("the header lacks the " + hash);
        show("hashed when biasable", fresh);
        lockTwice("hashed", fresh);
        idle.hashCode();
        show("hashed when biased", idle);
        synchronized (held) {
            held.hashCode();
            show("hashed when biased and held", held);
        }
        int[] thin = new int[1];
        synchronized (thin) {
            thin.hashCode();
            show("hashed when thin", thin);
        }
        System.gc();
        show("hashed and inflated, after a full collection", held);
    }

    static void waiting() throws InterruptedException {
        Lock waited = new Lock(), notified = new Lock();
        synchronized (waited) {
            waited.wait(1);
        }
        show("waited on", waited);
        synchronized (notified) {
            notified.notifyAll();
            show("notified with no waiter, holdsLock " + Thread.holdsLock(notified), notified);
        }
    }

    static void collecting() {
        Lock fresh = new Lock(), biased = biased();
        while (mark(fresh).contains("age: 0")) {
            for (int i = 0; i < 100; i++) garbage = new byte[1000];
        }
        show("biasable, after a young collection", fresh);
        show("biased, after a young collection", biased);
    }

    static void bulk() throws InterruptedException {
        Parcel[] parcels = new Parcel[100];
        for (int i = 0; i < parcels.length; i++) touch(parcels[i] = new Parcel());
        inAnotherThread(() -> {
            for (Parcel parcel : parcels) touch(parcel);
        });
        show("19th revocation", parcels[18]);
        show("20th revocation", parcels[19]);
        show("fresh after a bulk rebias", new Parcel());
        for (int i = 19; i < 39; i++) touch(parcels[i]);
        show("fresh after a bulk revocation", new Parcel());
        show("fresh, of another class", new Lock());
        show("untouched since", parcels[99]);
        lockTwice("touched now", parcels[99]);
    }

    public static void main(String[] args) throws InterruptedException {
        locking();
        waiting();
        bulk();
        hashing();
        collecting();
    }
}
