package dev.turnout.core;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** An iterator over what a worker pushes. The worker advances only while nothing waits to be taken. */
public abstract class Emitter<T> implements Iterator<T> {
    private final Deque<T> ready = new ArrayDeque<>();
    private boolean finished;

    /** Does a little work, which may {@link #emit} any number of items. Returns false if that was the last. */
    protected abstract boolean advance();

    protected final void emit(T item) {
        ready.add(item);
    }

    @Override
    public final boolean hasNext() {
        while (ready.isEmpty() && !finished) {
            finished = !advance();
        }
        return !ready.isEmpty();
    }

    @Override
    public final T next() {
        return hasNext() ? ready.remove() : ready.element();
    }
}
