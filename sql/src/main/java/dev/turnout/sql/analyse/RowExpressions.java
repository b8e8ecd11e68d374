package dev.turnout.sql.analyse;

import dev.turnout.core.isolation.Budget;
import dev.turnout.sql.expression.KsqlFunctions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Respelled;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.StructType;

/** Expressions over the columns of one row, ready to be evaluated. */
public final class RowExpressions {
    private record Row(String name, StructType schema, int visible, List<Integer> keys, Kind kind)
            implements Read.Input {}

    private RowExpressions() {}

    /**
     * An expression as a script has it.
     *
     * @param written as Spark's parser takes it
     */
    public static Expression of(Fragment written, Dialect dialect, String table, StructType columns) {
        Respelled text = Respelled.of(written);
        return Catalyst.about(text, () -> {
            Expression parsed = new CatalystSqlParser().parseExpression(written.text());
            // An INSERT may have a million values, and most need no analysis.
            if (parsed instanceof Literal) {
                return parsed;
            }
            var unused = Trees.each(parsed);
            Expression meant = dialect == Dialect.KSQL ? Trees.upward(parsed, KsqlFunctions::translate) : parsed;
            if (Trees.each(meant)
                    .anyMatch(org.apache.spark.sql.catalyst.expressions.SubqueryExpression.class::isInstance)) {
                throw written.error("a subquery is not supported here");
            }
            return resolve(meant, table, columns, "the value");
        });
    }

    /**
     * An expression that Turnout has made itself.
     *
     * @param label names it in a reject */
    public static Expression of(Expression parsed, Fragment place, String table, StructType columns, String label) {
        return Catalyst.about(Respelled.of(place.with("")), () -> resolve(parsed, table, columns, label));
    }

    private static Expression resolve(Expression parsed, String table, StructType columns, String label) {
        Read row = new Read(new Row(table, columns, columns.size(), List.of(), Kind.LIST));
        LogicalPlan plan = Catalyst.checked(Catalyst.resolved(new Project(
                Trees.named(List.of(Trees.alias(parsed, label))),
                new org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias(
                        org.apache.spark.sql.catalyst.AliasIdentifier.apply(table), row))));
        if (!(plan instanceof Project project)
                || !project.child().nodeName().equals("SubqueryAlias")
                || !project.deterministic()) {
            throw new IllegalArgumentException(
                    "expected a value of one row, with no aggregate, EXPLODE or function of chance");
        }
        return bound(Trees.plain(project.projectList()).get(0), row.columns());
    }

    /** Columns become positions in a row, and what is constant is computed now, unless that fails. */
    public static Expression bound(Expression expression, List<Attribute> columns) {
        return Trees.rewrite(expression, node -> {
            if (node instanceof org.apache.spark.sql.catalyst.expressions.Alias alias) {
                return Optional.of(bound(alias.child(), columns));
            }
            if (node instanceof Attribute column) {
                int at = Trees.indexOf(columns, column);
                if (at < 0) {
                    throw new IllegalArgumentException(column.name() + " cannot be used at this place in a view");
                }
                return Optional.of(new BoundReference(at, column.dataType(), true));
            }
            if (node instanceof Unevaluable || node instanceof Nondeterministic) {
                throw new IllegalArgumentException(
                        node.prettyName().toUpperCase(Locale.ROOT) + " cannot be used at this place in a view");
            }
            return node.foldable() && !node.children().isEmpty()
                    ? Optional.of(Budget.trial(() -> node.eval(InternalRow.empty())))
                            .filter(trial -> trial.failure() == null)
                            .map(trial -> new Literal(trial.value(), node.dataType()))
                    : Optional.empty();
        });
    }
}
