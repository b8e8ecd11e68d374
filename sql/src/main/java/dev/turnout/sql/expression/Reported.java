package dev.turnout.sql.expression;

import dev.turnout.core.isolation.Budget;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** In a one-off {@code SELECT}, which lists no rejects: tells the driver of an expression's first failure in each task. */
public final class Reported extends Native {
    private static final long serialVersionUID = 1;

    private final Expression value;
    private final CollectionAccumulator<String> failures;
    private transient boolean told;

    private Reported(Expression value, CollectionAccumulator<String> failures) {
        this.value = value;
        this.failures = failures;
    }

    public static Expression throughout(Expression expression, CollectionAccumulator<String> failures) {
        return Trees.rewrite(
                expression,
                node -> node instanceof Checked
                        ? Optional.of(new Reported(below(node, failures), failures))
                        : Optional.empty());
    }

    /** An aggregate's arguments are evaluated apart from the expression around it. */
    private static Expression below(Expression checked, CollectionAccumulator<String> failures) {
        return Trees.rewrite(
                checked,
                node -> node instanceof org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression
                        ? Optional.of(throughout(node, failures))
                        : Optional.empty());
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        Budget budget = Budget.current();
        String before = budget.exchange(null);
        Object result = value.eval(row);
        String cause = budget.exchange(before);
        if (cause != null && !told) {
            told = true;
            failures.add(cause);
        }
        return result;
    }

    @Override
    public String sql() {
        return value.sql();
    }

    @Override
    public DataType dataType() {
        return value.dataType();
    }

    @Override
    public Seq<Expression> children() {
        return Trees.seq(List.of(value));
    }

    @Override
    Object identity() {
        return "";
    }

    @Override
    Expression with(List<Expression> others) {
        return new Reported(others.get(0), failures);
    }
}
