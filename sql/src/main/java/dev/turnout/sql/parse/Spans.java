package dev.turnout.sql.parse;

import java.util.Map;
import java.util.Optional;

/** Lengths of time, such as {@code 5 MINUTES}, in milliseconds. */
public final class Spans {
    private static final Map<String, Long> MILLIS =
            Map.of("MILLISECOND", 1L, "SECOND", 1000L, "MINUTE", 60_000L, "HOUR", 3_600_000L, "DAY", 86_400_000L);

    private Spans() {}

    /** Of a property's value. */
    public static long of(Fragment text) {
        Scanner in = new Scanner(text);
        long span = read(in);
        if (!in.atEnd()) {
            throw in.expected("the end of the length of time");
        }
        return span;
    }

    static long read(Scanner in) {
        long count = in.number("a length of time", 100_000_000);
        Fragment unit = in.identifier("a unit of time");
        return count
                * Optional.ofNullable(MILLIS.get(unit.text().replaceFirst("S$", "")))
                        .orElseThrow(() -> unit.error("expected MILLISECONDS, SECONDS, MINUTES, HOURS or DAYS"));
    }
}
