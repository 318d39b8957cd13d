/** Three appends to a buffer that never leaves its method. StringBuffer locks for each; StringBuilder never does. */
public class Buffers {
    // Not final, so that nothing is joined at compile time.
    static String first = "biased", second = " or ", third = "elided";

    static String benchStringBuilder() {
        StringBuilder text = new StringBuilder();
        text.append(first);
        text.append(second);
        text.append(third);
        return text.toString();
    }

    static String benchStringBuffer() {
        StringBuffer text = new StringBuffer();
        text.append(first);
        text.append(second);
        text.append(third);
        return text.toString();
    }
}
