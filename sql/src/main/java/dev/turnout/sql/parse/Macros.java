package dev.turnout.sql.parse;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@code DEFINE} and {@code CREATE TYPE} have named. A statement is stored with both put in, so it needs neither again. */
public final class Macros {
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{(\\w+)}");

    private final Map<String, String> variables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Supplier<Map<String, String>> stored;

    /** Empty for a type that has been dropped. */
    private final Map<String, Optional<String>> types = new HashMap<>();

    private final Map<String, String> used = new TreeMap<>();

    /** @param stored the types that the catalogue has; asked for only when a type is unknown */
    public Macros(Supplier<Map<String, String>> stored) {
        this.stored = stored;
    }

    public Macros() {
        this(Map::of);
    }

    public Map<String, String> variables() {
        return variables;
    }

    void name(String name, @Nullable String type) {
        types.put(name, Optional.ofNullable(type));
    }

    Optional<String> type(String name) {
        Optional<String> text = types.containsKey(name)
                ? types.get(name)
                : Optional.ofNullable(stored.get().get(name));
        text.ifPresent(found -> used.put(name, found));
        return text;
    }

    /** The types that have been looked up since the last call of {@link #nextStatement}. */
    Map<String, String> used() {
        return Map.copyOf(used);
    }

    void nextStatement() {
        used.clear();
    }

    /** A statement, after those that name the types which it uses. */
    String standingAlone(String statement) {
        return used.entrySet().stream()
                        .map(type -> "CREATE TYPE " + Types.quoted(type.getKey()) + " AS " + type.getValue() + "; ")
                        .collect(joining())
                + statement;
    }

    /** Between quotes a value stays text. A variable that is not defined is left as it is, and {@code $${x}} gives {@code ${x}}. */
    Fragment expanded(Fragment statement) {
        StringBuilder out = new StringBuilder();
        Matcher quoted = Pattern.compile("'(?:[^']++|'')*+'|[^']++|'").matcher(statement.text());
        while (quoted.find()) {
            boolean inQuotes = quoted.group().startsWith("'");
            out.append(VARIABLE.matcher(quoted.group()).replaceAll(found -> {
                String value = variables.get(found.group(2));
                return Matcher.quoteReplacement(
                        !found.group(1).isEmpty()
                                ? found.group().substring(1)
                                : value == null ? found.group() : inQuotes ? value.replace("'", "''") : value);
            }));
        }
        return statement.with(out.toString());
    }
}
