package java.lang;

/** A method that the verifier refused. */
public class VerifyError extends LinkageError {
    public VerifyError() {}

    public VerifyError(String message) {
        super(message);
    }
}
