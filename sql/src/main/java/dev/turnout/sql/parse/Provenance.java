package dev.turnout.sql.parse;

import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.control.Catalogue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How to ask for what lies behind a row of a view: {@code SELECT * FROM from WHERE where}, and each of {@code keys} equal to that
 * part of the row's key.
 *
 * @param window how a message's ROWTIME compares with its window's end; empty without a window
 */
public record Provenance(String from, String where, List<String> keys, String window) {
    private static final Pattern ALIASED =
            Pattern.compile("(?is)(.*[^\\s.>])\\s+AS\\s+[`\"]?([\\p{L}_][\\p{L}\\p{N}_]*)[`\"]?");

    /** Empty if its outermost clauses do not tell. */
    public static Optional<Provenance> of(Catalogue catalogue, ViewShape view) {
        return Optional.ofNullable(catalogue.views.get(view.name()))
                .map(stored -> SqlStatement.DefineView.of(stored).query())
                .filter(lenses -> !lenses.text().text().matches("(?s).*[/\\[\"\\\\].*"))
                .or(() -> Optional.ofNullable(catalogue.statements.get(view.name()))
                        .filter(stored -> stored.inserts().isEmpty())
                        .map(stored -> SqlStatement.Create.of(stored).select()))
                .flatMap(select -> of(select, view));
    }

    private static Optional<Provenance> of(Select select, ViewShape view) {
        Map<String, String> clauses = select.clauses();
        String groups = clauses.getOrDefault("GROUP", "");
        if (!select.text().text().matches("(?is)\\s*SELECT\\b.*")
                || !clauses.containsKey("FROM")
                || Stream.of("UNION", "INTERSECT", "EXCEPT", "PARTITION").anyMatch(clauses::containsKey)
                || groups.matches("(?is).*\\b(ROLLUP|CUBE|GROUPING)\\b.*")
                || (groups + clauses.get("SELECT")).matches("(?is).*\\b(EXPLODE|OVER)\\b.*")) {
            return Optional.empty();
        }
        List<String> items = list(clauses.getOrDefault("SELECT", "").replaceFirst("(?i)^DISTINCT\\b", ""));
        Select.Window window = select.window();
        List<String> names =
                view.keys().subList(0, view.keys().size() - (view.grain() == ViewShape.Grain.WINDOW ? 2 : 0));
        List<String> keys = (groups.isEmpty() ? names : list(groups))
                .stream().map(key -> expression(key, items, select.dialect())).toList();
        return keys.size() != names.size() || (window == null && view.grain() == ViewShape.Grain.WINDOW)
                ? Optional.empty()
                : Optional.of(new Provenance(
                        clauses.get("FROM"),
                        clauses.getOrDefault("WHERE", ""),
                        keys,
                        window == null ? "" : window.isSession() ? "<=" : "<"));
    }

    private static List<String> list(String text) {
        Scanner in = new Scanner(text);
        in.speak(Dialect.KSQL);
        return in.list(in::expression).stream().map(Fragment::text).toList();
    }

    /** What a key stands for, which may be given as the number or the alias of a selected item. */
    private static String expression(String key, List<String> items, Dialect dialect) {
        if (key.matches("\\d{1,3}") && Integer.parseInt(key) >= 1 && Integer.parseInt(key) <= items.size()) {
            return unaliased(items.get(Integer.parseInt(key) - 1));
        }
        return items.stream()
                .map(ALIASED::matcher)
                .filter(item -> item.matches() && item.group(2).equalsIgnoreCase(key))
                .map(item -> unaliased(item.group()))
                .findFirst()
                .orElse(dialect == Dialect.LENSES ? unaliased(key) : key);
    }

    private static String unaliased(String item) {
        return item.replaceFirst("(?is)\\s+AS\\s+[`\"]?[\\p{L}\\p{N}_]+[`\"]?$", "");
    }
}
