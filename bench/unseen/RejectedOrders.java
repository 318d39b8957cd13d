/** Exceptions: one order in 32 is refused by an exception that leaves two locks. */
public class RejectedOrders {
    static final class OutOfStock extends Exception {
        private static final long serialVersionUID = 1;
        final int missing;

        OutOfStock(int missing) {
            super("out of stock");
            this.missing = missing;
        }
    }

    static final class Shelf {
        private int stock;

        synchronized void restock(int units) {
            stock += units;
        }

        synchronized void take(int units) throws OutOfStock {
            if (units > stock) throw new OutOfStock(units - stock);
            stock -= units;
        }
    }

    private long attempts, shipped;

    synchronized void order(Shelf shelf, int units) throws OutOfStock {
        try {
            shelf.take(units);
            shipped += units;
        } finally {
            attempts++;
        }
    }

    public static void main(String[] args) throws Exception {
        RejectedOrders shop = new RejectedOrders();
        Shelf[] shelves = new Shelf[16];
        for (int i = 0; i < shelves.length; i++) shelves[i] = new Shelf();
        Harness.batches(ops -> {
            long refused = 0;
            shop.attempts = shop.shipped = 0;
            for (int i = 0; i < ops; i++) {
                Shelf shelf = shelves[Harness.mix(i) & 15];
                try {
                    shop.order(shelf, 2);
                } catch (OutOfStock e) {
                    refused++;
                    shelf.restock(e.missing + 60);
                }
            }
            Harness.check(shop.attempts == ops && shop.shipped == 2 * (ops - refused), "orders");
        });
    }
}
