package java.lang;

import java.io.Serializable;
import java.util.Objects;

/** One frame of a stack trace. */
public final class StackTraceElement implements Serializable {
    private final String className;
    private final String methodName;
    private final String fileName;
    private final int lineNumber;

    public StackTraceElement(String className, String methodName, String fileName, int lineNumber) {
        this.className = Objects.requireNonNull(className, "Declaring class is null");
        this.methodName = Objects.requireNonNull(methodName, "Method name is null");
        this.fileName = fileName;
        this.lineNumber = lineNumber;
    }

    public String getClassName() {
        return className;
    }

    public String getMethodName() {
        return methodName;
    }

    public String getFileName() {
        return fileName;
    }

    public int getLineNumber() {
        return lineNumber;
    }

    public boolean equals(Object other) {
        return other instanceof StackTraceElement that
                && lineNumber == that.lineNumber
                && className.equals(that.className)
                && methodName.equals(that.methodName)
                && Objects.equals(fileName, that.fileName);
    }

    public int hashCode() {
        return Objects.hash(className, methodName, fileName, lineNumber);
    }

    public String toString() {
        String place = fileName == null ? "Unknown Source" : lineNumber < 0 ? fileName : fileName + ":" + lineNumber;
        return className + "." + methodName + "(" + place + ")";
    }
}
