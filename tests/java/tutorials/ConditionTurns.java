import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Three threads speak in turn, each waiting on a condition of its own. */
public class ConditionTurns {
    private static final ReentrantLock lock = new ReentrantLock(true);
    private static final Condition[] turnOf = {lock.newCondition(), lock.newCondition(), lock.newCondition()};
    private static int turn;

    private static void speak(int me) {
        for (int round = 1; round <= 4; round++) {
            lock.lock();
            try {
                while (turn != me) {
                    turnOf[me].awaitUninterruptibly();
                }
                System.out.print((char) ('A' + me) + "" + round + (me == 2 ? "\n" : " "));
                turn = (me + 1) % turnOf.length;
                turnOf[turn].signal();
            } finally {
                lock.unlock();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] speakers = new Thread[turnOf.length];
        for (int i = speakers.length - 1; i >= 0; i--) {
            final int me = i;
            speakers[i] = new Thread(() -> speak(me));
            speakers[i].start();
        }
        for (Thread speaker : speakers) {
            speaker.join();
        }

        lock.lock();
        lock.lockInterruptibly();
        System.out.println("fair " + lock.isFair() + ", holds " + lock.getHoldCount() + ", queue " + lock.getQueueLength());
        System.out.println("signalled in time: " + turnOf[0].await(10, TimeUnit.MILLISECONDS));
        lock.unlock();
        lock.unlock();
        System.out.println("locked " + lock.isLocked() + ", mine " + lock.isHeldByCurrentThread());
        try {
            turnOf[0].signalAll();
        } catch (IllegalMonitorStateException e) {
            System.out.println("signalling needs the lock");
        }
    }
}
