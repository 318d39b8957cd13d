import java.util.ArrayDeque;

/** Pool: six threads borrow three connections, waiting when none is free. */
public class ConnectionPool {
    static final class Connection {
        long queries;
        int digest;

        void query(int n) {
            for (int i = 0; i < 16; i++) digest = digest * 31 + (n >>> i);
            queries++;
        }
    }

    private final ArrayDeque<Connection> free = new ArrayDeque<>();

    synchronized Connection borrow() {
        try {
            while (free.isEmpty()) wait();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return free.pop();
    }

    synchronized void release(Connection connection) {
        free.push(connection);
        notify();
    }

    public static void main(String[] args) throws Exception {
        ConnectionPool pool = new ConnectionPool();
        for (int i = 0; i < 3; i++) pool.release(new Connection());
        long ops = Harness.threads(6, (thread, n) -> {
            Connection connection = pool.borrow();
            try {
                connection.query(n);
            } finally {
                pool.release(connection);
            }
        });
        for (Connection connection : pool.free) ops -= connection.queries;
        Harness.check(ops == 0 && pool.free.size() == 3, "each query had a connection to itself");
    }
}
