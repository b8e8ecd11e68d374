package dev.turnout.api;

import java.util.List;

/**
 * Views, sources and SQL functions that join the pipeline. A jar names its implementations in {@code
 * META-INF/services/dev.turnout.api.Extension}. Turnout makes one in each JVM that needs it, on executors too, and
 * calls what it gives from many threads.
 */
public interface Extension {
    default List<View<?>> views() {
        return List.of();
    }

    default List<Source<?>> sources() {
        return List.of();
    }

    default List<SqlFunction> functions() {
        return List.of();
    }
}
