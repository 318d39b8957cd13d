import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;

/** Each thread sees its own value, and a pooled thread keeps it until somebody removes it. */
public class ThreadLocalContext {
    private static final ThreadLocal<StringBuilder> trail = ThreadLocal.withInitial(StringBuilder::new);
    private static final ThreadLocal<Integer> requests = new ThreadLocal<>() {
        @Override
        protected Integer initialValue() {
            return 0;
        }
    };
    private static final InheritableThreadLocal<String> user = new InheritableThreadLocal<>();

    static String handle(String page) {
        requests.set(requests.get() + 1);
        return user.get() + " #" + requests.get() + " " + trail.get().append('/').append(page);
    }

    public static void main(String[] args) throws Exception {
        user.set("ada");
        System.out.println("main:  " + handle("home"));

        FutureTask<String> child = new FutureTask<>(() -> handle("cart"));
        new Thread(child).start();
        System.out.println("child: " + child.get());

        user.set("grace");
        ExecutorService pool = Executors.newSingleThreadExecutor();
        System.out.println("pool:  " + pool.submit(() -> handle("shop")).get());
        System.out.println("pool:  " + pool.submit(() -> handle("pay")).get());
        pool.submit(trail::remove).get();
        System.out.println("pool:  " + pool.submit(() -> handle("bye")).get());
        System.out.println("never ran: " + pool.shutdownNow().size());
        System.out.println("main:  " + handle("help"));
    }
}
