package java.lang;

/** Allows {@link Object#clone}. */
public interface Cloneable {}
