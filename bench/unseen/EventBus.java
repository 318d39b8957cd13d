import java.util.Vector;

/** Observers: two publishers copy the listener list under its lock, then call listeners that each take their own. */
public class EventBus {
    interface Listener {
        void onEvent(int topic, int value);
    }

    static final class Tally implements Listener {
        long events;

        public synchronized void onEvent(int topic, int value) {
            events++;
        }
    }

    static final class Latest implements Listener {
        final int[] values = new int[8];

        public void onEvent(int topic, int value) {
            synchronized (values) {
                values[topic] = value;
            }
        }
    }

    private final Vector<Listener> listeners = new Vector<>();

    void publish(int topic, int value) {
        Object[] snapshot;
        synchronized (this) {
            snapshot = listeners.toArray();
        }
        for (Object listener : snapshot) ((Listener) listener).onEvent(topic, value);
    }

    public static void main(String[] args) throws Exception {
        EventBus bus = new EventBus();
        Tally tally = new Tally();
        Cell alarms = new Cell();
        bus.listeners.add(tally);
        bus.listeners.add(new Latest());
        bus.listeners.add((topic, value) -> {
            if (topic == 0) alarms.increment();
        });
        long ops = Harness.threads(2, (thread, n) -> bus.publish(n & 7, n));
        Harness.check(tally.events == ops && alarms.drain() >= ops / 8, "every listener saw every event");
    }
}
