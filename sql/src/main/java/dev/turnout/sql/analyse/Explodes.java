package dev.turnout.sql.analyse;

import static java.util.stream.Collectors.joining;

import dev.turnout.sql.expression.KsqlFunctions;
import dev.turnout.sql.expression.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedGenerator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * ksqlDB takes {@code SELECT EXPLODE(xs) + 1, EXPLODE(ys)}, and pairs the items of the lists. Spark takes one
 * {@code EXPLODE}, by itself. So the lists are zipped and exploded below the select list, which then reads their items.
 */
final class Explodes {
    private Explodes() {}

    private static boolean isOne(Expression parsed) {
        return parsed instanceof UnresolvedFunction call
                && KsqlFunctions.nameOf(call).equals("explode")
                && call.arguments().size() == 1;
    }

    static boolean isIn(Expression parsed) {
        return parsed.exists(Explodes::isOne);
    }

    static LogicalPlan extracted(LogicalPlan node) {
        if (!(node instanceof Project project)) {
            return node;
        }
        List<Expression> items = Trees.plain(project.projectList());
        long all = items.stream().flatMap(Trees::each).filter(Explodes::isOne).count();
        if (all == 0
                || (all == 1
                        && items.stream()
                                .anyMatch(item -> item.children().size() == 1
                                        && isOne(item.children().head())))) {
            return node;
        }
        List<Expression> lists = new ArrayList<>();
        List<Expression> rest = items.stream()
                .map(item -> Trees.rewrite(item, inner -> {
                    if (!isOne(inner)) {
                        return Optional.empty();
                    }
                    lists.add(inner.children().head());
                    return Optional.of(UnresolvedAttribute.quoted(" item " + lists.size()));
                }))
                .toList();
        String zipped = IntStream.range(0, lists.size())
                .mapToObj(i -> "coalesce(_" + i + ", array())")
                .collect(joining(", ", "arrays_zip(", ")"));
        return new Project(
                Trees.named(rest),
                inline(
                        KsqlFunctions.fill(zipped, lists),
                        IntStream.rangeClosed(1, lists.size())
                                .mapToObj(i -> " item " + i)
                                .toList(),
                        null,
                        project.child()));
    }

    /** One row for each struct of a list, with a column for each of its fields. */
    static LogicalPlan inline(Expression structs, List<String> columns, @Nullable String qualifier, LogicalPlan input) {
        return new Generate(
                new UnresolvedGenerator(new FunctionIdentifier("inline"), Trees.seq(List.of(structs))),
                Trees.seq(List.of()),
                false,
                Option.apply(qualifier),
                Trees.<Attribute>seq(
                        columns.stream().map(UnresolvedAttribute::quoted).toList()),
                input);
    }
}
