import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.Callable;

/** Strings, builders, characters and byte streams, with their error messages. */
public class Text {
    static void show(String label, Callable<Object> body) {
        try {
            System.out.println(label + ": " + body.call());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static String hex(String text) {
        StringJoiner units = new StringJoiner(" ", "<", ">");
        for (char c : text.toCharArray()) units.add(Integer.toHexString(c));
        return units.toString();
    }

    public static void main(String[] args) throws Exception {
        String[] samples = {"", " a b  c ", "abab", "caf\u00e9", "\u03b1\u03b2ab", "x\ud83d\ude00y", "\ud800",
                "Stra\u00dfe"};
        for (String s : samples) {
            System.out.println(hex(s) + s.hashCode() + " " + Arrays.toString(s.getBytes(StandardCharsets.UTF_8)));
            System.out.println(hex(s.toUpperCase()) + hex(s.strip()) + hex(s.replace("ab", "-"))
                    + hex(s.replace("", ".")));
            System.out.println(hex(new StringBuilder(s).reverse().toString()) + hex(s.repeat(2).concat("\u00ff")));
            System.out.println(hex(new String(s.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8)));
            System.out.println(List.of(s.indexOf("ab"), s.lastIndexOf("ab"), s.indexOf("", 99), s.indexOf(0x1F600),
                    s.lastIndexOf('b'), s.compareTo("abc"), s.compareToIgnoreCase("ABAB"), s.endsWith("b"),
                    s.isBlank()));
        }
        System.out.println("\u03b1ab".substring(1).equals("ab") + " " + (new String("ab").intern() == "ab"));
        System.out.println(hex(new String(new byte[] {-1, 65, (byte) 0xE2, (byte) 0x82}, StandardCharsets.UTF_8)));
        for (String regex : new String[] {",", "", "\\s+", "[,;]", "\\s*,\\s*", "\\.", ", ", "x*"}) {
            for (int limit : new int[] {0, 2, -1}) {
                System.out.println(regex + " " + limit + " " + String.join("|", " a, b;c.d ,,".split(regex, limit)));
            }
        }

        StringBuffer buffer = new StringBuffer(2).append(1).append('c').append(Long.MIN_VALUE).append(1.5f)
                .append(true);
        buffer.append((String) null).insert(1, "\u03b1").deleteCharAt(0).replace(2, 4, "xyz").delete(20, 99).append(-7);
        System.out.println(hex(buffer.toString()) + buffer.capacity() + " " + buffer.indexOf("xyz"));
        buffer.setCharAt(0, 'a');
        buffer.setLength(2);
        System.out.println(buffer.toString().equals("ac"));
        buffer.setLength(4);
        System.out.println(hex(buffer.toString()));
        show("charAt", () -> "abc".charAt(3));
        show("substring", () -> "abc".substring(2, 1));
        show("repeat", () -> "abc".repeat(-1));
        show("builder charAt", () -> new StringBuilder("abc").charAt(3));
        show("insert", () -> new StringBuilder("abc").insert(4, "x"));
        show("delete", () -> new StringBuilder("abc").delete(2, 1));

        for (char c : "aZ5 _\u00e9\u00c9\u00df\u03b1\u2003\u00a0@[".toCharArray()) {
            System.out.println(List.of((int) c, Character.isLetter(c), Character.isDigit(c), Character.isWhitespace(c),
                    Character.isUpperCase(c), (int) Character.toUpperCase(c), Character.digit(c, 16)));
        }

        ByteArrayOutputStream bytes = new ByteArrayOutputStream(1);
        PrintStream printer = new PrintStream(bytes);
        printer.append('x').printf("%d", 12).println(new char[] {'y'});
        printer.close();
        printer.print("late");
        ByteArrayInputStream in = new ByteArrayInputStream(bytes.toByteArray());
        System.out.println(List.of(printer.checkError(), in.read(), in.skip(1), in.available()));
        System.out.println(Arrays.toString(in.readAllBytes()) + in.read());
    }
}
