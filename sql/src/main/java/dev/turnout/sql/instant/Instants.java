package dev.turnout.sql.instant;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.flow.ServedViews;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.analyse.Read;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.sql.parse.SqlStatement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.sql.types.StructField;

/** Answers queries over served views. Any number of threads may use it. */
public final class Instants {
    public static final int LONGEST_QUERY = 100_000;

    private final ServedViews served;
    private final Map<String, Table> tables = new ConcurrentHashMap<>();

    /** A query names something that is no served view. */
    public static final class NoSuchTableException extends TurnoutException {
        private static final long serialVersionUID = 1;

        NoSuchTableException(Fragment name) {
            super(String.valueOf(name.error("there is no view " + name.text()).getMessage()));
        }
    }

    /** The tables that there are besides views, given the views. */
    public interface Others {
        Others NONE = (name, views) -> Optional.empty();

        Optional<Table> named(String name, List<Table> views);
    }

    public Instants(ServedViews served) {
        this.served = served;
    }

    public List<Table> views() {
        return served.views().stream().map(this::table).toList();
    }

    private Table table(ViewShape view) {
        Table known = tables.get(view.name());
        if (known == null || !view.equals(known.shape())) {
            known = Table.of(view);
            tables.put(view.name(), known);
        }
        return known;
    }

    private Optional<Table> named(String name, List<ViewShape> views) {
        return views.stream()
                .filter(view -> view.name().equals(name))
                .findFirst()
                .or(() -> views.stream()
                        .filter(view -> view.name().equalsIgnoreCase(name))
                        .findFirst())
                .map(this::table);
    }

    public Result run(String query, Others others, Allowance allowance) {
        Optional<Result> result = Lookup.of(query)
                .flatMap(lookup -> served.oneValue(
                        state -> named(lookup.view(), state.views()).flatMap(table -> lookup.answer(table, state))));
        while (result.isEmpty()) {
            allowance.tick();
            result = compile(query, others).run(served, allowance);
        }
        return result.get();
    }

    public List<StructField> columns(String query, Others others) {
        return compile(query, others).columns();
    }

    private InstantQuery compile(String query, Others others) {
        if (query.length() > LONGEST_QUERY) {
            throw new Refusal(Refusal.Why.TOO_LARGE, "a query is limited to " + LONGEST_QUERY + " characters");
        }
        List<SqlStatement> statements = ScriptParser.parse(query);
        if (statements.size() != 1 || !(statements.get(0) instanceof SqlStatement.OneOff once)) {
            throw new UsageException("only one SELECT can be run here; turnout sql runs the other statements");
        }
        List<ViewShape> views = served.views();
        Function<Fragment, Read.Input> reads = name -> named(name.text(), views)
                .or(() -> others.named(
                        name.text(), views.stream().map(this::table).toList()))
                .orElseThrow(() -> new NoSuchTableException(name));
        return new InstantQuery(
                once.query(),
                once.query().toSpark(false, name -> named(name, views).isPresent()),
                reads);
    }
}
