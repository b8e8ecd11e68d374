package dev.turnout.api;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function for SQL. It must depend on its arguments alone, since it is called again to withdraw a row.
 *
 * <p>It is not called where an argument is NULL, and gives NULL there. If it throws, it gives NULL too, and the row is a listed
 * reject.
 *
 * @param name lower-case letters, digits and {@code _}; none that SQL already has
 * @param takes each one of {@link #TYPES}, as {@code gives} is
 */
public record SqlFunction(
        String name, List<Class<?>> takes, Class<?> gives, Function<List<Object>, @Nullable Object> body) {
    /** For STRING, INT, BIGINT, DOUBLE, BOOLEAN, TIMESTAMP, DATE and BYTES. */
    public static final List<Class<?>> TYPES = List.of(
            String.class,
            Integer.class,
            Long.class,
            Double.class,
            Boolean.class,
            Instant.class,
            LocalDate.class,
            byte[].class);

    public static <A, R> SqlFunction of(String name, Class<A> takes, Class<R> gives, Function<A, @Nullable R> body) {
        return new SqlFunction(name, List.of(takes), gives, values -> body.apply(takes.cast(values.get(0))));
    }

    public static <A, B, R> SqlFunction of(
            String name, Class<A> first, Class<B> second, Class<R> gives, BiFunction<A, B, @Nullable R> body) {
        return new SqlFunction(
                name,
                List.of(first, second),
                gives,
                values -> body.apply(first.cast(values.get(0)), second.cast(values.get(1))));
    }
}
