package java.lang;

/** An attempt to instantiate an abstract class. */
public class InstantiationError extends IncompatibleClassChangeError {
    public InstantiationError() {}

    public InstantiationError(String message) {
        super(message);
    }
}
