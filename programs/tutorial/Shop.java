import java.util.*;

/**
 * A day in a shop: four tills price baskets, print receipts and book them in one ledger. The program is correct, and
 * slower than it need be. docs/tutorial.md finds out why. The argument is the number of tills.
 */
public class Shop {
    static final int CUSTOMERS_PER_TILL = 100_000;

    public static void main(String[] args) throws InterruptedException {
        int tills = args.length > 0 ? Integer.parseInt(args[0]) : 4;
        Catalog catalog = Catalog.stocked();
        Ledger ledger = new Ledger();

        List<Thread> threads = new ArrayList<>();
        for (int number = 1; number <= tills; number++) {
            Till till = new Till(number, catalog, ledger);
            Thread thread = new Thread(() -> till.serve(CUSTOMERS_PER_TILL), "till-" + number);
            threads.add(thread);
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(ledger.summary());
    }
}

enum Department {
    BAKERY(0),
    DAIRY(5),
    PRODUCE(0),
    DRINKS(20),
    HOUSEHOLD(20);

    final int taxPercent;

    Department(int taxPercent) {
        this.taxPercent = taxPercent;
    }
}

/** Prices are in cents. */
record Product(String code, String name, Department department, int price) {}

/** What the shop sells. It is filled before the tills open. */
final class Catalog {
    private final Map<String, Product> products = new Hashtable<>();
    private final List<String> codes = new ArrayList<>();

    static Catalog stocked() {
        Catalog catalog = new Catalog();
        catalog.add("Rye bread", Department.BAKERY, 329);
        catalog.add("Baguette", Department.BAKERY, 149);
        catalog.add("Croissant", Department.BAKERY, 119);
        catalog.add("Bagel", Department.BAKERY, 89);
        catalog.add("Milk", Department.DAIRY, 115);
        catalog.add("Butter", Department.DAIRY, 279);
        catalog.add("Yoghurt", Department.DAIRY, 69);
        catalog.add("Cheddar", Department.DAIRY, 449);
        catalog.add("Apples", Department.PRODUCE, 239);
        catalog.add("Leeks", Department.PRODUCE, 159);
        catalog.add("Potatoes", Department.PRODUCE, 199);
        catalog.add("Lemons", Department.PRODUCE, 129);
        catalog.add("Coffee", Department.DRINKS, 699);
        catalog.add("Green tea", Department.DRINKS, 349);
        catalog.add("Cider", Department.DRINKS, 259);
        catalog.add("Soda water", Department.DRINKS, 59);
        catalog.add("Soap", Department.HOUSEHOLD, 179);
        catalog.add("Sponges", Department.HOUSEHOLD, 139);
        catalog.add("Candles", Department.HOUSEHOLD, 399);
        catalog.add("Matches", Department.HOUSEHOLD, 49);
        return catalog;
    }

    private void add(String name, Department department, int price) {
        String code = department.name().substring(0, 3) + (100 + codes.size());
        products.put(code, new Product(code, name, department, price));
        codes.add(code);
    }

    int size() {
        return codes.size();
    }

    String codeAt(int shelf) {
        return codes.get(shelf);
    }

    Product find(String code) {
        Product product = products.get(code);
        if (product == null) {
            throw new NoSuchElementException("no product has the code " + code);
        }
        return product;
    }
}

record Item(String code, int quantity) {}

record Basket(List<Item> items, boolean hasCard) {}

/** The queue at one till. The same customers come on every run. */
final class Customers {
    private final Catalog catalog;
    private final Random random;

    Customers(Catalog catalog, long seed) {
        this.catalog = catalog;
        this.random = new Random(seed);
    }

    Basket next() {
        int count = 3 + random.nextInt(8);
        List<Item> items = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            String code = catalog.codeAt(random.nextInt(catalog.size()));
            items.add(new Item(code, 1 + random.nextInt(4)));
        }
        return new Basket(items, random.nextInt(3) == 0);
    }
}

/** What a line of a receipt costs. */
final class Pricing {
    private static final int CARD_PERCENT = 10;

    /** Bread is three for two, and a loyalty card takes a tenth off fruit and vegetables. */
    static int net(Product product, int quantity, boolean hasCard) {
        int full = product.price() * quantity;
        if (product.department() == Department.BAKERY) {
            return full - quantity / 3 * product.price();
        }
        if (product.department() == Department.PRODUCE && hasCard) {
            return full - percent(full, CARD_PERCENT);
        }
        return full;
    }

    static int tax(Product product, int net) {
        return percent(net, product.department().taxPercent);
    }

    private static int percent(int cents, int rate) {
        return (cents * rate + 50) / 100;
    }
}

/** Lays out one receipt at a time. Each till has its own. */
final class Printer {
    private static final int NAME_WIDTH = 16;

    private final StringBuffer paper = new StringBuffer();

    void begin(String serial) {
        paper.setLength(0);
        paper.append(serial).append('\n');
    }

    void line(String name, int quantity, int cents) {
        paper.append(name);
        for (int column = name.length(); column < NAME_WIDTH; column++) {
            paper.append('.');
        }
        paper.append(quantity).append(' ');
        amount(cents);
    }

    void total(String label, int cents) {
        paper.append(label).append(' ');
        amount(cents);
    }

    private void amount(int cents) {
        paper.append(cents / 100).append('.');
        if (cents % 100 < 10) {
            paper.append('0');
        }
        paper.append(cents % 100).append('\n');
    }

    String tearOff() {
        return paper.toString();
    }
}

record Receipt(String text, int net, int tax) {
    /** The CRC-32 of the text, which the auditors ask for. */
    int checksum() {
        int crc = -1;
        for (int i = 0; i < text.length(); i++) {
            crc ^= text.charAt(i);
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc >>> 1) ^ (-(crc & 1) & 0xedb88320);
            }
        }
        return ~crc;
    }
}

/** One checkout, worked by one thread. */
final class Till {
    private final int number;
    private final Catalog catalog;
    private final Ledger ledger;
    private final Printer printer = new Printer();
    private int served;

    Till(int number, Catalog catalog, Ledger ledger) {
        this.number = number;
        this.catalog = catalog;
        this.ledger = ledger;
    }

    void serve(int count) {
        Customers customers = new Customers(catalog, number);
        for (int i = 0; i < count; i++) {
            ledger.book(ringUp(customers.next()));
        }
    }

    private Receipt ringUp(Basket basket) {
        printer.begin(serial(++served));
        int net = 0;
        int tax = 0;
        for (Item item : basket.items()) {
            Product product = catalog.find(item.code());
            int cents = Pricing.net(product, item.quantity(), basket.hasCard());
            printer.line(product.name(), item.quantity(), cents);
            net += cents;
            tax += Pricing.tax(product, cents);
        }
        printer.total("Tax", tax);
        printer.total("To pay", net + tax);
        return new Receipt(printer.tearOff(), net, tax);
    }

    private String serial(int customer) {
        StringBuffer serial = new StringBuffer();
        return serial.append(number).append('/').append(customer).toString();
    }
}

/** The day's takings, shared by all tills. No figure depends on the order in which receipts are booked. */
final class Ledger {
    private long receipts;
    private long net;
    private long tax;
    private int largest;
    private int seal;

    synchronized void book(Receipt receipt) {
        seal += receipt.checksum();
        receipts++;
        net += receipt.net();
        tax += receipt.tax();
        largest = Math.max(largest, receipt.net() + receipt.tax());
    }

    synchronized String summary() {
        return String.format(
                "%d receipts, the largest %s%nnet %s, tax %s, seal %08x",
                receipts, money(largest), money(net), money(tax), seal);
    }

    private static String money(long cents) {
        return String.format("%d.%02d", cents / 100, cents % 100);
    }
}
