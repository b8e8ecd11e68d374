package dev.turnout.sql.expression;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.api.Labels;
import dev.turnout.core.isolation.Budget;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/**
 * A function that can fail on a row. It then gives NULL, and tells the {@link Budget} why, so that the row's message is
 * listed. Around {@code COALESCE} or a {@code TRY_} function, it takes back the failures that those make good.
 */
public final class Checked extends Native {
    private static final long serialVersionUID = 1;

    private final Expression function;
    private final DataType type;
    private final String column;
    private final boolean nullIsFailure;

    /**
     * @param column the column or the clause that it is part of, for the reject
     * @param nullIsFailure whether the function's way to fail is to give NULL for arguments that are not
     */
    Checked(Expression function, String column, boolean nullIsFailure) {
        this.function = function;
        type = function.resolved() ? function.dataType() : DataTypes.NullType;
        this.column = column;
        this.nullIsFailure = nullIsFailure;
    }

    /** Whether an expression can fail on a row, or pass a limit. */
    public static boolean isIn(Expression expression) {
        return expression.exists(node -> node instanceof Checked || node instanceof Metered);
    }

    /** The function of a node, whether it is checked or not. */
    public static Expression inner(Expression node) {
        return node instanceof Checked checked ? checked.function : node;
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        if (function instanceof Coalesce || function instanceof TryEval) {
            Budget budget = Budget.current();
            String before = budget.exchange(null);
            Object value = function.eval(row);
            String cause = budget.exchange(before);
            if (cause != null && value == null && function instanceof Coalesce) {
                budget.fail(cause);
            }
            return value;
        }
        try {
            Object value = function.eval(row);
            Strict.requireInRange(value, type);
            if (value == null && nullIsFailure) {
                explainNull(row);
            }
            return value;
        } catch (Budget.ExceededException e) {
            throw e;
        } catch (Exception | StackOverflowError e) { // Spark throws checked exceptions without declaring them.
            Budget.current().fail(column + ": " + cause(e));
            return null;
        }
    }

    private void explainNull(InternalRow row) {
        List<String> arguments = new ArrayList<>();
        for (Expression argument : Trees.list(children())) {
            Object value = argument.eval(row);
            if (value == null) {
                return;
            }
            arguments.add(Labels.shortened(value.toString(), 40));
        }
        Budget.current()
                .fail(column + ": " + prettyName().toUpperCase(Locale.ROOT) + " has no value for "
                        + String.join(", ", arguments));
    }

    /** Spark's messages begin with a code, and end with advice on its own settings. */
    public static String cause(Throwable failure) {
        return Labels.shortened(
                requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName())
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replaceFirst("^\\[[A-Z_.]+] ", "")
                        .replaceFirst("\\.? (Use [`'\"]try_|If necessary|Correct the value|You may|You can set).*", "")
                        .replaceFirst("\\.$", ""),
                300);
    }

    @Override
    public String prettyName() {
        return function.prettyName();
    }

    @Override
    public String sql() {
        return function.sql();
    }

    @Override
    public DataType dataType() {
        return function.dataType();
    }

    @Override
    public boolean foldable() {
        return function.foldable();
    }

    @Override
    public Seq<Expression> children() {
        return function.children();
    }

    @Override
    Object identity() {
        return function;
    }

    @Override
    Expression with(List<Expression> others) {
        return new Checked((Expression) function.withNewChildren(Trees.seq(others)), column, nullIsFailure);
    }
}
