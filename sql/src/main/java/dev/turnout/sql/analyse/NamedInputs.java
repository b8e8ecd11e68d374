package dev.turnout.sql.analyse;

import static java.util.stream.Collectors.joining;

import dev.turnout.sql.expression.KsqlFunctions;
import dev.turnout.sql.expression.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.jspecify.annotations.Nullable;

/** What the outermost {@code FROM} names, and the columns that ksqlDB gives those beside their own. */
final class NamedInputs {
    private static final String ROWKEY = "ROWKEY";

    private final List<Map.Entry<String, Read.Input>> inputs = new ArrayList<>();
    private @Nullable Join lastJoin;
    private boolean onlyNames = true;
    private boolean allOn = true;

    void find(LogicalPlan from) {
        LogicalPlan inner = from;
        while (inner instanceof SubqueryAlias alias) {
            inner = alias.child();
        }
        if (from instanceof SubqueryAlias alias && inner instanceof Read read) {
            inputs.add(Map.entry(alias.alias(), read.relation()));
        } else if (from instanceof Join join) {
            allOn &= join.condition().isDefined();
            Trees.list(join.children()).forEach(this::find);
            lastJoin = join;
        } else {
            onlyNames = false;
        }
    }

    /** Each by its alias. */
    List<Map.Entry<String, Read.Input>> all() {
        return inputs;
    }

    /** Whether it has no subquery, or anything else but names. */
    boolean areAll() {
        return onlyNames;
    }

    boolean areJoinedByOn() {
        return allOn;
    }

    /** How many have a column of this name. */
    long count(String column) {
        return inputs.stream().filter(input -> has(input.getValue(), column)).count();
    }

    private static boolean has(Read.Input input, String column) {
        return Stream.of(input.schema().fieldNames()).limit(input.visible()).anyMatch(column::equalsIgnoreCase);
    }

    /** The ROWTIME of the rows: that of the first input, or after {@code WITHIN} the latest of those that it pairs. */
    Expression time() {
        Read.Input first = inputs.get(0).getValue();
        return lastJoin == null
                ? column(inputs.get(0).getKey(), first.schema().fieldNames()[first.visible()])
                : TimeJoins.timeOfParsed(lastJoin);
    }

    /**
     * What a name stands for that is no column. In a join, a bare ROWTIME is that of the first input, and another's is {@code
     * alias_ROWTIME}. ROWKEY is an input's key, or that of the join.
     */
    Optional<Expression> meaning(UnresolvedAttribute written) {
        String name = written.nameParts().last();
        boolean bare = written.nameParts().size() == 1;
        if (name.equalsIgnoreCase(ROWKEY) && onlyNames) {
            return bare && lastJoin != null && count(ROWKEY) != 1
                    ? joinKey(lastJoin)
                    : inputs.stream()
                            .filter(input -> bare
                                    ? count(ROWKEY) == 0
                                    : input.getKey()
                                                    .equalsIgnoreCase(
                                                            written.nameParts().head())
                                            && !has(input.getValue(), ROWKEY))
                            .findFirst()
                            .flatMap(NamedInputs::key);
        }
        return inputs.stream()
                .filter(input -> bare
                        && inputs.size() > 1
                        && count(name) == 0
                        && name.matches(
                                "(?i)" + (input.equals(inputs.get(0)) ? "" : Pattern.quote(input.getKey() + "_"))
                                        + "ROW(TIME|PARTITION|OFFSET)"))
                .findFirst()
                .map(input -> column(input.getKey(), name.substring(name.lastIndexOf('_') + 1)));
    }

    private Optional<Expression> joinKey(Join join) {
        return Trees.optional(join.condition()).stream()
                .flatMap(Trees::conjuncts)
                .filter(EqualTo.class::isInstance)
                .findFirst()
                .map(equal -> {
                    List<Expression> sides = new ArrayList<>(Trees.list(equal.children()).stream()
                            .map(side -> Trees.rewrite(
                                    side,
                                    part -> part instanceof UnresolvedAttribute column
                                                    && column.nameParts().size() > 1
                                            ? meaning(column)
                                            : Optional.empty()))
                            .toList());
                    if (sides.get(0)
                            .exists(part -> part instanceof UnresolvedAttribute column
                                    && column.nameParts()
                                            .head()
                                            .equalsIgnoreCase(inputs.get(inputs.size() - 1)
                                                    .getKey()))) {
                        Collections.reverse(sides);
                    }
                    String type = join.joinType().sql();
                    return type.startsWith("FULL")
                            ? KsqlFunctions.fill("coalesce(_0, _1)", sides)
                            : sides.get(type.startsWith("RIGHT") ? 1 : 0);
                });
    }

    /** Several columns are joined as the first ksqlDB joined them. A window's bounds are no part of it. */
    private static Optional<Expression> key(Map.Entry<String, Read.Input> input) {
        String[] names = input.getValue().schema().fieldNames();
        List<Expression> parts = input.getValue().keys().stream()
                .map(i -> names[i])
                .filter(name -> !name.matches("WINDOW(START|END)"))
                .map(name -> column(input.getKey(), name))
                .toList();
        if (parts.isEmpty()) {
            return Stream.of(names)
                    .filter(Read.RAW_KEY::equals)
                    .findFirst()
                    .map(raw ->
                            KsqlFunctions.fill("ksql_from_bytes(_0, 'utf8')", List.of(column(input.getKey(), raw))));
        }
        return Optional.of(
                parts.size() == 1
                        ? parts.get(0)
                        : KsqlFunctions.fill(
                                IntStream.range(0, parts.size())
                                        .mapToObj(i -> ", cast(_" + i + " AS STRING)")
                                        .collect(joining("", "concat_ws('|+|'", ")")),
                                parts));
    }

    static Expression column(String input, String name) {
        return new UnresolvedAttribute(Trees.seq(List.of(input, name)));
    }
}
