import java.time.*;
import java.util.*;
import java.util.concurrent.*;

/** Boxes, Math, Random's sequence, time units, and numbers to and from text. */
public class Numbers {
    static void show(String label, Callable<Object> body) {
        try {
            System.out.println(label + ": " + body.call());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    public static void main(String[] args) {
        for (long n : new long[] {0, 9, 10, -1, 255, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE}) {
            System.out.println(List.of(n, Long.toString(n, 36), Long.toUnsignedString(n),
                    Integer.toBinaryString((int) n),
                    Long.reverse(n), Integer.reverseBytes((int) n), Long.highestOneBit(n), Math.floorMod(n, -7),
                    Math.floorDiv(n, 7), Long.remainderUnsigned(n, 10)));
            System.out.printf("%d|%,d|%+8d|%-8d|%08d|%(d|%x|%#o%n", n, n, n, n, n, n, (int) n, (byte) n);
            show("times", () -> Math.multiplyExact(n, -1L) + " " + Math.addExact(n, n) + " " + Math.toIntExact(n));
            System.out.println(TimeUnit.SECONDS.toNanos(n) + " " + TimeUnit.MILLISECONDS.toMinutes(n));
            System.out.println(Duration.ofMillis(n) + " " + Duration.ofNanos(n).toMillis());
        }
        double[] doubles = {0, -0.0, 0.5, 2.5, -2.5, 0.49999999999999994, 0.001, 9.999e-4, 0.05, 99.995, 1234567.891,
                1e7,
            1e20, Double.MIN_VALUE, Float.MIN_VALUE * 3, Double.NaN, Double.NEGATIVE_INFINITY};
        for (double d : doubles) {
            System.out.println(List.of((float) d, Math.round(d), Math.round((float) d), Math.min(d, 0.0),
                    Math.max(-0.0f, (float) d),
                    Math.signum(d), Double.hashCode(d), Double.compare(d, 0), Math.pow(1, d)));
            System.out.printf("%s|%f|%.0f|%.1f|%,12.2f|%010.3f|%.3e|%g%n", d, d, d, d, d, d, d, d);
        }
        for (String text : new String[] {"12", "+7", "-2147483648", "2147483648", "", "-", "ff", " 1", "1e3", ".5f",
                "1e", "."}) {
            show("int " + text, () -> Integer.parseInt(text));
            show("hex " + text, () -> Long.parseLong(text, 16));
            show("byte " + text, () -> Byte.parseByte(text));
            show("double " + text, () -> Double.parseDouble(text));
        }
        show("format", () -> String.format("%2$s %1$5.2S %<b %3$c %% %2$-6b|", "text", null, 65));
        show("missing", () -> String.format("%s %5d", 1));
        show("unknown", () -> String.format("%q", 1));
        show("trailing", () -> String.format("100%"));
        System.out.println((Integer.valueOf(127) == Integer.valueOf(127)) + " "
                + (Long.valueOf(-128) == Long.valueOf(-128)));
        System.out.println(Instant.ofEpochMilli(1_709_251_199_123L) + " " + Instant.ofEpochMilli(-86_400_000));

        Random random = new Random(42);
        for (int i = 0; i < 3; i++) {
            System.out.println(List.of(random.nextInt(), random.nextInt(16), random.nextInt(1_500_000_000),
                    random.nextInt(-5, 9),
                    random.nextLong(), random.nextLong(1000), random.nextDouble(), random.nextFloat(),
                    random.nextBoolean(),
                    (float) random.nextGaussian()));
        }
        List<Integer> deck = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8));
        Collections.shuffle(deck, random);
        byte[] bytes = new byte[6];
        random.nextBytes(bytes);
        System.out.println(deck + Arrays.toString(bytes));
        show("bound", () -> random.nextInt(0));
        Set<Integer> faces = new TreeSet<>();
        for (int i = 0; i < 2000; i++) faces.add(ThreadLocalRandom.current().nextInt(1, 7));
        System.out.println(faces);
    }
}
