/** Subclasses of Thread that reach for the VM's record of a thread where there is none to be had. */
public class MeddlingThreads {
    static class Twin extends Thread implements Cloneable {
        Object copy() {
            try {
                return clone();
            } catch (CloneNotSupportedException refused) {
                return "refused";
            }
        }
    }

    /** Its start runs on the thread that ends the program, after main has returned. */
    static class Hook extends Thread {
        public void start() {
            Thread.currentThread().interrupt();
            System.out.println(Thread.currentThread().isInterrupted());
            System.out.println(Thread.interrupted());
            System.out.println(Thread.interrupted());
            super.start();
        }
    }

    public static void main(String[] args) {
        System.out.println(new Twin().copy());
        Runtime.getRuntime().addShutdownHook(new Hook());
    }
}
