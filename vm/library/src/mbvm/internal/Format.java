package mbvm.internal;

import java.util.IllegalFormatConversionException;
import java.util.MissingFormatArgumentException;
import java.util.UnknownFormatConversionException;

/** {@code printf} formats: each instance is one {@code %[index$][flags][width][.precision]conversion}. */
public final class Format {
    private final String format;
    private final int start;
    private int end;
    private int index;
    private String flags = "";
    private int width;
    private int precision = -1;
    private char conversion;

    public static String apply(String format, Object[] arguments) {
        StringBuilder out = new StringBuilder();
        int at = 0, next = 0, last = -1;
        for (int percent; (percent = format.indexOf('%', at)) >= 0; ) {
            out.append(format, at, percent);
            Format specifier = new Format(format, percent);
            at = specifier.end;
            Object argument = null;
            if (specifier.conversion != 'n' && specifier.conversion != '%') {
                if (!specifier.has('<')) last = specifier.index > 0 ? specifier.index - 1 : next++;
                if (last < 0 || arguments != null && last >= arguments.length) {
                    throw new MissingFormatArgumentException(specifier.toString());
                }
                if (arguments != null) argument = arguments[last];
            }
            out.append(specifier.render(argument));
        }
        return out.append(format, at, format.length()).toString();
    }

    private Format(String format, int start) {
        this.format = format;
        this.start = start;
        end = start + 1;
        index = number();
        if (index <= 0 || !skip("$")) {
            index = 0;
            end = start + 1;
        }
        while (skip("-#+ 0,(<")) flags += format.charAt(end - 1);
        width = number();
        if (skip(".") && (precision = number()) < 0) throw new UnknownFormatConversionException(".");
        if (end == format.length()) {
            throw new UnknownFormatConversionException(String.valueOf(format.charAt(Math.min(start + 1, end - 1))));
        }
        conversion = format.charAt(end++);
        if ("sSbBhHcCdoxXeEfgGn%".indexOf(conversion) < 0) {
            throw new UnknownFormatConversionException(String.valueOf(conversion));
        }
    }

    private boolean skip(String anyOf) {
        boolean found = end < format.length() && anyOf.indexOf(format.charAt(end)) >= 0;
        if (found) end++;
        return found;
    }

    /** -1 if there is none. */
    private int number() {
        int from = end;
        while (skip("0123456789")) {}
        return from == end ? -1 : Integer.parseInt(format.substring(from, end));
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    private String render(Object argument) {
        String text = convert(Character.toLowerCase(conversion), argument);
        if (Character.isUpperCase(conversion)) text = text.toUpperCase();
        String padding = " ".repeat(Math.max(width - text.length(), 0));
        return has('-') ? text + padding : padding + text;
    }

    private String convert(char kind, Object argument) {
        if (kind == 'n') return "\n";
        if (kind == '%') return "%";
        if (kind == 'b') return truncate(String.valueOf(argument instanceof Boolean ? argument : argument != null));
        if (kind == 's' || argument == null) return truncate(String.valueOf(argument));
        if (kind == 'h') return truncate(Integer.toHexString(argument.hashCode()));
        int bits = argument instanceof Long ? 64
                : argument instanceof Integer ? 32
                : argument instanceof Short ? 16
                : argument instanceof Byte ? 8 : 0;
        if (kind == 'c') {
            if (argument instanceof Character) return argument.toString();
            if (bits > 0 && bits < 64) return Character.toString(((Number) argument).intValue());
        } else if ("dox".indexOf(kind) >= 0) {
            if (bits > 0) return integer(kind, ((Number) argument).longValue(), bits);
        } else if (argument instanceof Double || argument instanceof Float) {
            return floating(kind, ((Number) argument).doubleValue());
        }
        throw new IllegalFormatConversionException(kind, argument.getClass());
    }

    private String truncate(String text) {
        return precision >= 0 && precision < text.length() ? text.substring(0, precision) : text;
    }

    private String integer(char kind, long value, int bits) {
        if (kind == 'd') return signed(value < 0, Long.toUnsignedString(Math.abs(value)), true);
        long unsigned = value & -1L >>> 64 - bits;
        String prefix = !has('#') ? "" : kind == 'x' ? "0x" : "0";
        return zeroPadded(prefix, kind == 'x' ? Long.toHexString(unsigned) : Long.toOctalString(unsigned), "");
    }

    private String floating(char kind, double value) {
        if (value != value) return "NaN";
        boolean negative = Double.compare(value, 0) < 0;
        if (Double.isInfinite(value)) return signed(negative, "Infinity", false);
        Decimal decimal = Decimal.of(value, false);
        int places = precision < 0 ? 6 : precision;
        if (kind == 'f') return signed(negative, decimal.plain(places), true);
        if (kind == 'g') places = Math.max(places - 1, 0);
        decimal = decimal.roundedTo(places + 1);
        int exponent = decimal.exponent();
        if (kind == 'g' && exponent >= -4 && exponent <= places) {
            return signed(negative, decimal.plain(places - exponent), true);
        }
        String power = (exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
        return signed(negative, decimal.mantissa(places) + power, true);
    }

    private String signed(boolean negative, String magnitude, boolean finite) {
        String prefix = negative ? (has('(') ? "(" : "-") : has('+') ? "+" : has(' ') ? " " : "";
        String suffix = negative && has('(') ? ")" : "";
        if (!finite) return prefix + magnitude + suffix;
        return zeroPadded(prefix, has(',') ? grouped(magnitude) : magnitude, suffix);
    }

    private static String grouped(String magnitude) {
        StringBuilder text = new StringBuilder(magnitude);
        int point = magnitude.indexOf('.');
        for (int at = (point < 0 ? magnitude.length() : point) - 3; at > 0; at -= 3) text.insert(at, ',');
        return text.toString();
    }

    private String zeroPadded(String prefix, String digits, String suffix) {
        int missing = has('0') ? width - prefix.length() - digits.length() - suffix.length() : 0;
        return prefix + "0".repeat(Math.max(missing, 0)) + digits + suffix;
    }

    public String toString() {
        return format.substring(start, end);
    }
}
