package dev.turnout.sql.expression;

import dev.turnout.core.isolation.Budget;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/**
 * A function whose work can grow faster than its input, charged to the view's {@link Budget} before it runs. So
 * {@code text RLIKE '^(.*,){12}P'} makes a reject of the message on which it would backtrack for years.
 */
public final class Metered extends Native {
    private static final long serialVersionUID = 1;

    /** What calling a lambda costs, beside the size of its result. */
    private static final int LAMBDA_STEPS = 10;

    /** The function, over a row of its arguments' values. */
    private final Expression function;

    private final List<Expression> arguments;
    private transient @Nullable Regex regex;

    private Metered(Expression function, List<Expression> arguments) {
        this.function = function;
        this.arguments = List.copyOf(arguments);
    }

    /** The same node, metered if it is a costly function or a lambda. */
    static Expression of(Expression node) {
        if (node instanceof org.apache.spark.sql.catalyst.expressions.LambdaFunction lambda) {
            Expression body = new Metered(new BoundReference(0, lambda.dataType(), true), List.of(lambda.function()));
            return lambda.copy(body, lambda.arguments(), lambda.hidden());
        }
        if (!Regex.isUsedBy(node) && !Costs.isKnownFor(node)) {
            return node;
        }
        List<Expression> arguments = JavaConverters.seqAsJavaList(node.children());
        return new Metered(
                (Expression) node.withNewChildren(Trees.seq(IntStream.range(0, arguments.size())
                        .<Expression>mapToObj(
                                i -> new BoundReference(i, arguments.get(i).dataType(), true))
                        .toList())),
                arguments);
    }

    /** An expression that is also charged for all that it puts together, where no message's size bounds that. */
    public static Expression withCopies(Expression bound) {
        return Trees.upward(
                bound,
                node -> node.getClass()
                                .getSimpleName()
                                .matches("Concat|ConcatWs|MapConcat|Create(Array|Map|NamedStruct)|Hex|Base64")
                        ? (Expression) node.mapChildren(part -> part.foldable()
                                ? part
                                : new Metered(new BoundReference(0, part.dataType(), true), List.of(part)))
                        : node);
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        Object[] values = new Object[arguments.size()];
        Arrays.setAll(values, i -> arguments.get(i).eval(row));
        if (function instanceof BoundReference) {
            Budget.current().spend(LAMBDA_STEPS + Costs.size(values[0]), "making a value");
            return values[0];
        }
        if (Regex.isUsedBy(function)) {
            regex = regex == null ? new Regex(function) : regex;
            return regex.evaluate(values);
        }
        Budget.current().spend(Costs.of(function, values), prettyName().toUpperCase(Locale.ROOT));
        return function.eval(new GenericInternalRow(values));
    }

    @Override
    public String prettyName() {
        return function.prettyName();
    }

    @Override
    public DataType dataType() {
        return function.dataType();
    }

    @Override
    public Seq<Expression> children() {
        return Trees.seq(arguments);
    }

    @Override
    Object identity() {
        return function;
    }

    @Override
    Expression with(List<Expression> others) {
        return new Metered(function, others);
    }
}
