package java.util;

/** An argument of the wrong type for its format specifier. */
public class IllegalFormatConversionException extends IllegalFormatException {
    public IllegalFormatConversionException(char conversion, Class<?> type) {
        super(conversion + " != " + type.getName());
    }
}
