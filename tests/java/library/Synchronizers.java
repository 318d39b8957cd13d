import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** Locks, barriers, queues and atomics under contention, timeout and interruption. */
public class Synchronizers {
    static final int THREADS = 4, ROUNDS = 500;
    static int guarded;

    interface Body {
        void run(int id) throws Exception;
    }

    static void show(String label, Callable<Object> body) {
        try {
            System.out.println(label + ": " + body.call());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static Thread start(int id, Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run(id);
            } catch (Exception e) {
                System.out.println("thread ended by " + e);
            }
        });
        thread.start();
        return thread;
    }

    static Thread startAndLetBlock(int id, Body body) {
        Thread thread = start(id, body);
        while (thread.getState() != Thread.State.WAITING) Thread.yield();
        return thread;
    }

    static void race(Body round) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            threads.add(start(i, id -> {
                for (int n = 0; n < ROUNDS; n++) round.run(id * ROUNDS + n);
            }));
        }
        for (Thread thread : threads) thread.join();
    }

    static void locks() throws Exception {
        for (Lock lock : List.of(new ReentrantLock(), new ReentrantLock(true), new ReentrantReadWriteLock()
                .writeLock())) {
            race(n -> {
                if (n % 2 == 0) lock.lock();
                else while (!lock.tryLock(20, TimeUnit.MICROSECONDS)) {}
                guarded++;
                lock.unlock();
            });
            System.out.println("guarded " + guarded);
        }
        ReentrantLock lock = new ReentrantLock(true);
        List<Thread> queued = new ArrayList<>();
        lock.lock();
        for (int i = 0; i < 3; i++) {
            queued.add(startAndLetBlock(i, id -> {
                lock.lockInterruptibly();
                System.out.println("in turn " + id);
                lock.unlock();
            }));
        }
        queued.get(0).interrupt();
        queued.get(0).join();
        System.out.println("queued " + lock.getQueueLength());
        lock.unlock();
        for (Thread thread : queued) thread.join();

        Condition condition = lock.newCondition();
        show("not held", () -> condition.await(1, TimeUnit.MILLISECONDS));
        Thread waiter = startAndLetBlock(0, id -> {
            lock.lock();
            condition.await();
            System.out.println("signalled first, so still interrupted: " + Thread.interrupted());
            System.out.println("timed out: " + !condition.await(1, TimeUnit.MILLISECONDS) + " " + lock.getHoldCount());
            lock.unlock();
        });
        lock.lock();
        System.out.println("waiters " + lock.getWaitQueueLength(condition));
        condition.signal();
        waiter.interrupt();
        lock.unlock();
        waiter.join();
    }

    static void readersAndWriters() throws Exception {
        ReentrantReadWriteLock pair = new ReentrantReadWriteLock();
        pair.writeLock().lock();
        pair.readLock().lock();
        pair.writeLock().unlock();
        System.out.println("upgrade " + pair.writeLock().tryLock());
        Thread writer = startAndLetBlock(0, id -> pair.writeLock().lock());
        pair.readLock().lock();
        System.out.println("reads past a waiting writer " + pair.getReadHoldCount());
        pair.readLock().unlock();
        pair.readLock().unlock();
        writer.join();
        System.out.println("write locked " + pair.isWriteLocked());

        StampedLock stamped = new StampedLock();
        int[] twins = new int[2];
        race(n -> {
            long stamp = stamped.tryOptimisticRead();
            if (twins[0] != twins[1] && stamped.validate(stamp)) throw new IllegalStateException("torn");
            stamp = stamped.readLock();
            long write = stamped.tryConvertToWriteLock(stamp);
            if (write == 0) {
                stamped.unlockRead(stamp);
                write = stamped.writeLock();
            }
            twins[0]++;
            twins[1]++;
            stamped.unlock(write);
        });
        System.out.println(Arrays.toString(twins));
    }

    static void barriers() throws Exception {
        AtomicInteger trips = new AtomicInteger();
        CyclicBarrier barrier = new CyclicBarrier(THREADS, trips::incrementAndGet);
        Phaser phaser = new Phaser(THREADS);
        race(n -> {
            if (n % 10 == 0) barrier.await();
            if (n % 10 == 5) phaser.arriveAndAwaitAdvance();
        });
        System.out.println("trips " + trips + ", phase " + phaser.getPhase());
        Thread early = startAndLetBlock(0, id -> barrier.await());
        try {
            barrier.await(1, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            early.join();
            show("broken " + barrier.isBroken(), barrier::await);
        }
        Exchanger<String> exchanger = new Exchanger<>();
        Thread other = start(0, id -> exchanger.exchange(exchanger.exchange(null) + "!"));
        System.out.println(exchanger.exchange("ping") + " " + exchanger.exchange(""));
        other.join();
        show("alone", () -> exchanger.exchange("", 1, TimeUnit.MILLISECONDS));
    }

    static void containers() throws Exception {
        for (BlockingQueue<Integer> queue : List.<BlockingQueue<Integer>>of(
                new ArrayBlockingQueue<>(2), new LinkedBlockingQueue<>(), new SynchronousQueue<>())) {
            LongAdder sum = new LongAdder();
            race(n -> {
                if (n / ROUNDS % 2 == 0) queue.put(n);
                else sum.add(queue.take());
            });
            System.out.println(sum + " " + queue.poll(1, TimeUnit.MILLISECONDS));
        }
        Map<Integer, Integer> map = new ConcurrentHashMap<>();
        Queue<Integer> queue = new ConcurrentLinkedQueue<>();
        AtomicLongArray sums = new AtomicLongArray(3);
        LongAccumulator largest = new LongAccumulator(Math::max, -1);
        race(n -> {
            map.merge(n % 700, 1, Integer::sum);
            map.put(-1 - n, n);
            if (n % 2 == 0) map.remove(-1 - n);
            queue.add(n);
            largest.accumulate(queue.remove());
            sums.addAndGet(n % 3, n);
        });
        System.out.println(List.of(map.size(), map.hashCode(), queue, largest, sums));
        show("outside", () -> sums.getAndIncrement(3));
    }

    public static void main(String[] args) throws Exception {
        locks();
        readersAndWriters();
        barriers();
        containers();
    }
}
