package java.util;

/** The cursor of {@link Vector} and {@link Hashtable}. */
public interface Enumeration<E> {
    boolean hasMoreElements();

    E nextElement();
}
