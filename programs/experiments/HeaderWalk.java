import org.openjdk.jol.info.ClassLayout;

/** Takes objects through each state of the mark word, and prints it at every step. */
public class HeaderWalk {
    static class Lock {}

    static Object garbage;

    static String mark(Object object) {
        String row = ClassLayout.parseInstance(object).toPrintable().split("\n")[2];
        return row.substring(row.indexOf("0x"));
    }

    static void show(String step, Object object) {
        System.out.printf("%-34s %s%n", step, mark(object));
    }

    static void lockOnce(Object object) {
        synchronized (object) {
            show("  locked", object);
        }
        show("  unlocked", object);
    }

    public static void main(String[] args) throws InterruptedException {
        Lock early = new Lock();
        show("made at start-up", early);
        lockOnce(early);
        if (mark(early).contains("non-biasable")) {
            Thread.sleep(4500);
            show("  4.5 s later", early);
        }

        Lock lock = new Lock();
        show("made now", lock);
        lockOnce(lock);
        lock.hashCode();
        show("  hashed", lock);
        lockOnce(lock);
        Collision.on(lock);
        show("  after a second thread blocked", lock);
        System.gc();
        show("  after System.gc()", lock);

        Lock survivor = new Lock();
        show("another", survivor);
        lockOnce(survivor);
        while (mark(survivor).contains("age: 0")) {
            for (int i = 0; i < 100; i++) garbage = new byte[1000];
        }
        show("  after a young collection", survivor);
    }
}
