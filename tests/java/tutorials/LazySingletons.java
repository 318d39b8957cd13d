import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Three safe ways to create something once, however many threads ask. */
public class LazySingletons {
    private static final AtomicInteger constructions = new AtomicInteger();

    static class DoubleChecked {
        private static volatile DoubleChecked instance;

        private DoubleChecked() {
            constructions.incrementAndGet();
        }

        static DoubleChecked get() {
            if (instance == null) {
                synchronized (DoubleChecked.class) {
                    if (instance == null) {
                        instance = new DoubleChecked();
                    }
                }
            }
            return instance;
        }
    }

    static class Held {
        private static class Holder {
            static final Held INSTANCE = new Held();
        }

        private Held() {
            constructions.incrementAndGet();
        }

        static Held get() {
            return Holder.INSTANCE;
        }
    }

    enum Constant {
        INSTANCE;

        Constant() {
            constructions.incrementAndGet();
        }
    }

    static void race(Supplier<Object> getter) throws InterruptedException {
        Set<Object> seen = Collections.synchronizedSet(new HashSet<>());
        Thread[] racers = new Thread[8];
        for (int i = 0; i < racers.length; i++) {
            racers[i] = new Thread(() -> seen.add(getter.get()));
            racers[i].start();
        }
        for (Thread racer : racers) {
            racer.join();
        }
        String name = seen.iterator().next().getClass().getSimpleName();
        System.out.println(name + ": " + seen.size() + " instance, " + constructions.getAndSet(0) + " construction");
    }

    public static void main(String[] args) throws InterruptedException {
        race(DoubleChecked::get);
        race(Held::get);
        race(() -> Constant.INSTANCE);
    }
}
