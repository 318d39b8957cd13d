package java.util;

/** A vector used from its end. */
public class Stack<E> extends Vector<E> {
    public E push(E element) {
        addElement(element);
        return element;
    }

    public synchronized E pop() {
        E top = peek();
        removeElementAt(size() - 1);
        return top;
    }

    public synchronized E peek() {
        int size = size();
        if (size == 0) throw new EmptyStackException();
        return elementAt(size - 1);
    }

    public boolean empty() {
        return size() == 0;
    }

    public synchronized int search(Object wanted) {
        int index = lastIndexOf(wanted);
        return index < 0 ? -1 : size() - index;
    }
}
