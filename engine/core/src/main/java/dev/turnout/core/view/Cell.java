package dev.turnout.core.view;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The address of one row: its view, scope and key. */
public record Cell(String view, String scope, String key) implements Serializable {
    /** Sorts by view, then scope, then key. */
    public String id() {
        return view + ViewShape.SEPARATOR + scope + ViewShape.SEPARATOR + key;
    }

    public String scopeId() {
        return view + ViewShape.SEPARATOR + scope;
    }

    /** The view in an {@link #id} or a {@link #scopeId}. */
    public static String viewIn(String id) {
        return id.substring(0, id.indexOf(0));
    }

    public static boolean isScopeId(String id) {
        return id.indexOf(0, id.indexOf(0) + 1) < 0;
    }

    /** The inverse of {@link #id}, and of {@link #scopeId}, for which the key is empty. */
    public static Cell of(String id) {
        int first = id.indexOf(0);
        int second = id.indexOf(0, first + 1);
        return second < 0
                ? new Cell(id.substring(0, first), id.substring(first + 1), "")
                : new Cell(id.substring(0, first), id.substring(first + 1, second), id.substring(second + 1));
    }

    /** A record's own hash collides all the time on numbered scopes with numbered keys. */
    @Override
    public int hashCode() {
        return (view.hashCode() * 0x9E3779B1 + scope.hashCode()) * 0x85EBCA6B + key.hashCode() * 0xC2B2AE35;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Cell cell && key.equals(cell.key) && scope.equals(cell.scope) && view.equals(cell.view);
    }
}
