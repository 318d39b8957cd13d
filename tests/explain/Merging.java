/** Regions that merge, and each thing that keeps them apart. */
public class Merging {
    static final Object OTHER = new Object();
    static volatile int flag;
    int count;

    synchronized void add() {
        count++;
    }

    synchronized void nested() {
        add();
    }

    void neighbours() {
        add();
        add();
    }

    void loop(int times) {
        for (int i = 0; i < times; i++) {
            add();
        }
    }

    void acrossVolatile() {
        add();
        count += flag;
        add();
    }

    void acrossCall() {
        add();
        outOfLine();
        add();
    }

    static void outOfLine() {}

    void acrossLock() {
        add();
        synchronized (OTHER) { count++; }
        add();
    }

    void acrossLoop(int rest) {
        add();
        while (rest > 1) rest = rest % 2 == 0 ? rest / 2 : rest - 1;
        add();
    }

    void notInlined() {
        outOfLineAdd();
    }

    synchronized void outOfLineAdd() {
        count++;
    }

    public static void main(String[] args) {
        Merging merging = new Merging();
        for (int i = 0; i < 300; i++) {
            merging.nested();
            merging.neighbours();
            merging.loop(10);
            merging.acrossVolatile();
            merging.acrossCall();
            merging.acrossLock();
            merging.acrossLoop(9);
            merging.notInlined();
        }
    }
}
