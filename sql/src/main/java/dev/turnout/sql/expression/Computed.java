package dev.turnout.sql.expression;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** A function whose body is Java. It is NULL where any argument is. */
public final class Computed extends Native {
    private static final long serialVersionUID = 1;

    private final String name;
    private final DataType type;
    private final List<Expression> arguments;
    private final Body body;

    /** Takes and gives Spark's internal values. What it throws is a failure of the expression. */
    public interface Body extends Serializable {
        @Nullable
        Object of(Object[] values);
    }

    /** @param name two functions of one name and type must have the same body */
    public Computed(String name, DataType type, List<Expression> arguments, Body body) {
        this.name = name;
        this.type = type;
        this.arguments = List.copyOf(arguments);
        this.body = body;
    }

    public static boolean is(Expression expression, String name) {
        return expression instanceof Computed computed && computed.name.equals(name);
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        Object[] values = new Object[arguments.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = arguments.get(i).eval(row);
            if (values[i] == null) {
                return null;
            }
        }
        return body.of(values);
    }

    @Override
    public String prettyName() {
        return name;
    }

    @Override
    public DataType dataType() {
        return type;
    }

    @Override
    public Seq<Expression> children() {
        return Trees.seq(arguments);
    }

    @Override
    Object identity() {
        return List.of(name, type);
    }

    @Override
    Expression with(List<Expression> others) {
        return new Computed(name, type, others, body);
    }
}
