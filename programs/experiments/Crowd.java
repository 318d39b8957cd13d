/** Every thread wants the same lock, and makes 50 volatile updates while it has it. */
public class Crowd {
    static final Object LOCK = new Object();
    static volatile long value;

    static void benchUpdates() {
        synchronized (LOCK) {
            for (int i = 0; i < 50; i++) value++;
        }
    }
}
