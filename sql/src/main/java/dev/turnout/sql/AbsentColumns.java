package dev.turnout.sql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.Labels;
import dev.turnout.core.settings.Settings;
import dev.turnout.sql.lower.Declared;
import dev.turnout.sql.lower.Relations;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.unsafe.types.UTF8String;

/** Finds declared columns that no message has. A misspelt name is no error, since a missing field is NULL. */
public final class AbsentColumns {
    private static final int SAMPLE = 1000;

    private AbsentColumns() {}

    /** A warning for each such column of each stream and table that is declared. */
    public static List<String> of(Settings settings, Host host) {
        return new Relations(host.catalogue(), settings.schemaRegistry())
                .allDeclared().stream()
                        .flatMap(table -> of(table, host).stream())
                        .toList();
    }

    static List<String> of(Declared table, Host host) {
        List<JsonNode> values = host.latest(table.topic(), SAMPLE).stream()
                .flatMap(message -> table.fieldsOf(message).stream())
                .toList();
        Set<String> fields = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        values.forEach(value -> value.fieldNames().forEachRemaining(fields::add));
        List<String> declared = List.of(table.columns().fieldNames());
        List<String> undeclared = fields.stream()
                .filter(field -> declared.stream().noneMatch(field::equalsIgnoreCase))
                .toList();
        return Stream.of(table.value().columns().fieldNames())
                .filter(column -> !values.isEmpty()
                        && !fields.contains(column)
                        && !List.of(table.key().columns().fieldNames()).contains(column))
                .map(column -> "warning: the column %s of %s is in none of the last %d messages of %s%s"
                        .formatted(
                                column,
                                table.name(),
                                values.size(),
                                table.topic(),
                                nearest(column, undeclared)
                                        .map(field -> "; the nearest field is " + Labels.shortened(field, 100))
                                        .orElse("")))
                .toList();
    }

    private static Optional<String> nearest(String column, List<String> fields) {
        UTF8String wanted = UTF8String.fromString(column).toLowerCase();
        return fields.stream()
                .min(Comparator.comparingInt(field -> wanted.levenshteinDistance(
                        UTF8String.fromString(Labels.shortened(field, 100)).toLowerCase())));
    }
}
