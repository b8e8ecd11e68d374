package dev.turnout.app.run;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.ViewShape;
import dev.turnout.serving.http.Console;
import dev.turnout.sql.OneOff;
import dev.turnout.sql.analyse.Query;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.instant.Allowance;
import dev.turnout.sql.instant.Instants;
import dev.turnout.sql.instant.Refusal;
import dev.turnout.sql.instant.Result;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Provenance;
import dev.turnout.sql.parse.Types;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Catalogue;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Answers a query from the served rows where those hold all that it needs, and else from history, in the {@link ConsoleProcess}. */
final class Selections implements Console {
    private static final int MOST_CHARACTERS = 32 << 20;

    /** What a view's served rows cannot tell, and what must not run in this process. */
    private static final Pattern OF_HISTORY = Pattern.compile(
            "(?i)\\b(ROWTIME|\\w+_BY_OFFSET|COLLECT_LIST|SYSTEM_TIME|WITHIN|WINDOW|" + Query.UNBOUNDED + ")\\b");

    private final Instants instants;
    private final Cassandra cassandra;
    private final ConsoleProcess process;

    Selections(Settings settings, Cassandra cassandra, Instants instants) {
        this.instants = instants;
        this.cassandra = cassandra;
        process = new ConsoleProcess(settings);
    }

    @Override
    public Optional<String> served(String query, int mostRows) {
        if (needsHistory(query)) {
            return Optional.empty();
        }
        try (Allowance allowance = new Allowance(Allowance.LONGEST, () -> false)) {
            Result result = instants.run(query, Instants.Others.NONE, allowance);
            List<String> names = OneOff.distinct(result.names());
            StructType schema = new StructType(IntStream.range(0, names.size())
                    .mapToObj(i -> DataTypes.createStructField(
                            names.get(i), result.columns().get(i).dataType(), true))
                    .toArray(StructField[]::new));
            return Optional.of(json(
                    names,
                    result.rows().stream().map(row -> Typed.toJson(new GenericInternalRow(row), schema)),
                    result.warnings(),
                    mostRows));
        } catch (Instants.NoSuchTableException e) {
            return Optional.empty();
        } catch (Refusal e) {
            if (e.why() == Refusal.Why.UNSUPPORTED || e.why() == Refusal.Why.TOO_LARGE) {
                return Optional.empty();
            }
            throw e.why() == Refusal.Why.ENDED ? new UsageException(e.getMessage() + ": turnout sql has none") : e;
        } catch (TurnoutException e) {
            if (!String.valueOf(e.getMessage()).startsWith("line ")) {
                throw e;
            }
            // A one-off SELECT may have Spark's quotes and lambdas too, which only the other path tries.
            if (query.matches("(?s).*([\"\\\\]|->).*")) {
                return Optional.empty();
            }
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    /** A stream or a table may hide a built-in view's name, and the table {@code events} has one column more than that view. */
    private boolean needsHistory(String query) {
        Catalogue catalogue = Catalogue.register(cassandra).read();
        Set<String> words = Stream.of(query.toLowerCase(Locale.ROOT).split("[^\\w.-]+|\\.(?=\\*)", -1))
                .collect(Collectors.toSet());
        return OF_HISTORY.matcher(query).find()
                || Stream.concat(
                                catalogue.names().stream()
                                        .filter(name -> !catalogue.viewNames().contains(name)
                                                && instants.views().stream().anyMatch(view -> view.name()
                                                        .equalsIgnoreCase(name))),
                                catalogue.functions.keySet().stream())
                        .anyMatch(name -> words.contains(name.toLowerCase(Locale.ROOT)))
                || (words.contains("events")
                        && query.matches("(?is).*(topics|(select|distinct|all|,|\\.)\\s*\\*).*")
                        && !query.matches("(?is)\\s*select\\s*\\*\\s*from\\s+events(\\s+limit\\s+\\d+)?[\\s;]*"));
    }

    @Override
    public String select(String query, int mostRows) {
        return served(query, mostRows).orElseGet(() -> process.select(query, mostRows));
    }

    @Override
    public Map<String, Provenance> provenance(List<ViewShape> views) {
        Catalogue catalogue = Catalogue.register(cassandra).read();
        Map<String, Provenance> known = new TreeMap<>();
        views.forEach(view -> Provenance.of(catalogue, view).ifPresent(found -> known.put(view.name(), found)));
        return known;
    }

    @Override
    public Map<String, String> builtInTables() {
        Relations relations = new Relations(new Catalogue(), new Secret(""));
        Map<String, String> tables = new TreeMap<>();
        Relations.builtInNames()
                .forEach(name -> tables.put(
                        name,
                        Stream.of(relations.open(Fragment.of(name)).columns().fields())
                                .map(column -> column.name() + " " + Types.name(column.dataType()))
                                .collect(joining(", "))));
        return tables;
    }

    /** As {@link Console} returns it. */
    static String json(List<String> columns, Stream<? extends JsonNode> rows, List<String> failures, int mostRows) {
        StringBuilder listed = new StringBuilder();
        Iterator<? extends JsonNode> next = rows.iterator();
        for (int count = 0; count < mostRows && next.hasNext() && listed.length() <= MOST_CHARACTERS; count++) {
            listed.append(count == 0 ? "" : ",").append(Json.plainly(next.next()));
        }
        if (listed.length() > MOST_CHARACTERS) {
            throw new UsageException("the result is larger than the limit of 32 MiB");
        }
        return "{\"columns\":" + Json.write(columns) + ",\"complete\":" + !next.hasNext() + ",\"failures\":"
                + Json.write(failures.stream().limit(10).toList()) + ",\"rows\":[" + listed + "]}";
    }

    @Override
    public void close() {
        process.close();
    }
}
