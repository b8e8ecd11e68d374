package dev.turnout.sql.offline;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.core.Json;
import java.math.MathContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** What two lists of rows do not share, whatever their order. */
final class Difference {
    private static final int MOST_SHOWN = 20;

    private Difference() {}

    /** @param digits to which numbers are compared */
    static List<String> between(String name, List<JsonNode> expected, List<JsonNode> found, MathContext digits) {
        Map<Object, Deque<JsonNode>> unmatched = new LinkedHashMap<>();
        found.forEach(row -> unmatched
                .computeIfAbsent(normal(row, digits), same -> new ArrayDeque<>())
                .add(row));
        List<JsonNode> missing = expected.stream()
                .filter(row -> unmatched
                                .getOrDefault(normal(row, digits), new ArrayDeque<>())
                                .poll()
                        == null)
                .toList();
        List<JsonNode> extra =
                unmatched.values().stream().flatMap(Deque::stream).toList();
        return missing.isEmpty() && extra.isEmpty()
                ? List.of()
                : Stream.of(
                                Stream.of("%s lacks %d rows (-), and has %d others (+):"
                                        .formatted(name, missing.size(), extra.size())),
                                missing.stream().limit(MOST_SHOWN).map(row -> "- " + Json.plainly(row)),
                                extra.stream()
                                        .map(row -> "+ " + Json.plainly(row))
                                        .sorted()
                                        .limit(MOST_SHOWN))
                        .flatMap(lines -> lines)
                        .toList();
    }

    /** Names count in any letter case, numbers by their value, and a null field as none. */
    private static Object normal(JsonNode value, MathContext digits) {
        if (value.isObject()) {
            return value.properties().stream()
                    .filter(field -> !field.getValue().isNull())
                    .map(field -> List.of(field.getKey().toUpperCase(Locale.ROOT), normal(field.getValue(), digits)))
                    .collect(Collectors.toSet());
        }
        if (value.isArray()) {
            return StreamSupport.stream(value.spliterator(), false)
                    .map(item -> normal(item, digits))
                    .toList();
        }
        return !value.isNumber() || (value.isDouble() && !Double.isFinite(value.asDouble()))
                ? value
                : value.decimalValue()
                        .round(value.isDouble() ? digits : MathContext.UNLIMITED)
                        .stripTrailingZeros();
    }
}
