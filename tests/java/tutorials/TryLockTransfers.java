import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Transfers that back off instead of deadlocking. */
public class TryLockTransfers {
    static class Account {
        final Lock lock = new ReentrantLock();
        final String owner;
        long cents = 1_000_000;

        Account(String owner) {
            this.owner = owner;
        }
    }

    static boolean tryTransfer(Account from, Account to, long cents) {
        if (!from.lock.tryLock()) {
            return false;
        }
        try {
            if (!to.lock.tryLock()) {
                return false;
            }
            try {
                from.cents -= cents;
                to.cents += cents;
                return true;
            } finally {
                to.lock.unlock();
            }
        } finally {
            from.lock.unlock();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Account[] accounts = {new Account("Ada"), new Account("Grace"), new Account("Edsger")};
        List<Thread> tellers = new ArrayList<>();
        for (int seed = 1; seed <= 3; seed++) {
            Random random = new Random(seed);
            tellers.add(new Thread(() -> {
                for (int i = 0; i < 2000; i++) {
                    Account from = accounts[random.nextInt(accounts.length)];
                    Account to = accounts[random.nextInt(accounts.length)];
                    int cents = random.nextInt(500);
                    while (!tryTransfer(from, to, cents)) {
                        Thread.yield();
                    }
                }
            }));
        }
        tellers.forEach(Thread::start);
        for (Thread teller : tellers) {
            teller.join();
        }
        for (Account account : accounts) {
            System.out.printf("%-8s %10.2f%n", account.owner, account.cents / 100.0);
        }

        accounts[0].lock.lock();
        Thread impatient = new Thread(() -> {
            try {
                System.out.println("got a held lock: " + accounts[0].lock.tryLock(20, TimeUnit.MILLISECONDS));
            } catch (InterruptedException e) {
                throw new RuntimeException(e);
            }
        });
        impatient.start();
        impatient.join();
        accounts[0].lock.unlock();
    }
}
