package java.util;

/** A format specifier with no known conversion. */
public class UnknownFormatConversionException extends IllegalFormatException {
    public UnknownFormatConversionException(String conversion) {
        super("Conversion = '" + conversion + "'");
    }
}
