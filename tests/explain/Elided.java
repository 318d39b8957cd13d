/** Each way for a lock or an allocation to go. */
public class Elided {
    static class Tally {
        int count;

        synchronized void add() {
            count++;
        }
    }

    static Tally rare;

    static int replaced() {
        Tally tally = new Tally();
        tally.add();
        return tally.count;
    }

    static String library(String word) {
        return new StringBuffer().append(word).append(word).toString();
    }

    static int acrossCall() {
        Tally tally = new Tally();
        outOfLine(tally);
        tally.add();
        return tally.count;
    }

    static void outOfLine(Tally tally) {
        synchronized (tally) {
            tally.count++;
        }
    }

    static void partly(int i) {
        Tally tally = new Tally();
        synchronized (tally) {
            if (i % 50 == 0) {
                rare = tally;
            }
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 300; i++) {
            replaced();
            library("a");
            acrossCall();
            partly(i);
        }
    }
}
