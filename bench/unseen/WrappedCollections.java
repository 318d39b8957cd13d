import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Wrapped collections: one thread fills and prices a basket through Collections.synchronized wrappers. */
public class WrappedCollections {
    static final String[] PRODUCTS = new String[64];
    static Map<String, Integer> prices = Collections.synchronizedMap(new HashMap<>());
    static List<String> basket = Collections.synchronizedList(new ArrayList<>());

    static int checkOut() {
        int total = 0;
        synchronized (basket) {
            for (String product : basket) total += prices.get(product);
            basket.clear();
        }
        return total;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < PRODUCTS.length; i++) prices.put(PRODUCTS[i] = "product" + i, i);
        Harness.batches(ops -> {
            long expected = 0, paid = 0;
            for (int i = 0; i < ops; i++) {
                int pick = Harness.mix(i) & 63;
                if (prices.containsKey(PRODUCTS[pick])) basket.add(PRODUCTS[pick]);
                expected += pick;
                if (basket.size() == 12) paid += checkOut();
            }
            Harness.check(paid + checkOut() == expected, "total");
        });
    }
}
