import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;

/** A thread pool written from scratch, which runs the most urgent job first. */
public class HandMadePool implements AutoCloseable {
    enum Urgency { HIGH, NORMAL, LOW }

    record Job(Urgency urgency, int ticket, Runnable work) implements Comparable<Job> {
        @Override
        public int compareTo(Job other) {
            int order = urgency.compareTo(other.urgency);
            return order != 0 ? order : Integer.compare(ticket, other.ticket);
        }
    }

    private final PriorityQueue<Job> jobs = new PriorityQueue<>();
    private final List<Thread> workers = new ArrayList<>();
    private int tickets;
    private boolean closed;

    private class Worker extends Thread {
        @Override
        public void run() {
            for (Job job = next(); job != null; job = next()) {
                try {
                    job.work().run();
                } catch (RuntimeException e) {
                    System.out.println("job " + job.ticket() + " failed: " + e.getMessage());
                }
            }
        }
    }

    private synchronized Job next() {
        while (jobs.isEmpty() && !closed) {
            try {
                wait();
            } catch (InterruptedException e) {
                return null;
            }
        }
        return jobs.poll();
    }

    synchronized void submit(Urgency urgency, Runnable work) {
        jobs.offer(new Job(urgency, ++tickets, work));
        notify();
    }

    void hire() {
        Thread worker = new Worker();
        workers.add(worker);
        worker.start();
    }

    @Override
    public void close() throws InterruptedException {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        for (Thread worker : workers) {
            worker.join();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        long started = System.nanoTime();
        try (HandMadePool pool = new HandMadePool()) {
            for (int i = 5; i >= 0; i--) {
                Urgency urgency = Urgency.values()[i % 3];
                String label = "%s job %d".formatted(urgency.name().toLowerCase(), i);
                pool.submit(urgency, () -> System.out.println(label + ", pool locked: " + Thread.holdsLock(pool)));
            }
            pool.submit(Urgency.valueOf("NORMAL"), () -> {
                throw new UnsupportedOperationException("out of paper");
            });
            pool.hire();
        }
        System.out.println("time moved forward: " + (System.nanoTime() > started));
    }
}
