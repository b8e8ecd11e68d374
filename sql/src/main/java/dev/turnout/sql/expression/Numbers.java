package dev.turnout.sql.expression;

import com.fasterxml.jackson.databind.node.DecimalNode;
import dev.turnout.core.record.JsonTree;
import dev.turnout.sql.format.Typed;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;

/** Arithmetic and rounding where Spark would lose digits, or gives another type than ksqlDB. */
final class Numbers {
    /** No double has a digit beyond this place, on either side of its point. */
    private static final int FURTHEST_PLACE = 1100;

    private Numbers() {}

    /** A sum, a difference or a product that fails rather than be rounded to 38 digits, or become infinite. */
    static Expression exact(BinaryArithmetic node) {
        char sign = node instanceof Add ? '+' : node instanceof Multiply ? '*' : '-';
        DataType type = node.dataType();
        return new Computed(String.valueOf(sign), type, List.of(node.left(), node.right()), values -> {
            if (values[0] instanceof Double left && values[1] instanceof Double right) {
                double result = sign == '+' ? left + right : sign == '*' ? left * right : left - right;
                if (Double.isInfinite(result) && Double.isFinite(left) && Double.isFinite(right)) {
                    throw new ArithmeticException(left + " " + sign + " " + right + " is too large for a DOUBLE");
                }
                return result;
            }
            BigDecimal left = ((Decimal) values[0]).toJavaBigDecimal();
            BigDecimal right = ((Decimal) values[1]).toJavaBigDecimal();
            return fit(
                    sign == '+' ? left.add(right) : sign == '*' ? left.multiply(right) : left.subtract(right),
                    (DecimalType) type);
        });
    }

    private static Decimal fit(BigDecimal number, DecimalType type) {
        Decimal fitted = Typed.decimal(number, type);
        if (fitted == null || fitted.toJavaBigDecimal().compareTo(number) != 0) {
            throw new ArithmeticException(number.stripTrailingZeros().toPlainString() + " does not fit in " + type.sql()
                    + ": cast the operands to fewer digits");
        }
        return fitted;
    }

    /** FLOOR and CEIL keep a double's type, and a whole number's. */
    static Expression toWhole(String name, Expression value) {
        boolean down = name.equals("floor");
        if (value.dataType() instanceof IntegralType) {
            return Trees.cast(value, DataTypes.LongType);
        }
        if (value.dataType() instanceof DecimalType) {
            return down
                    ? new org.apache.spark.sql.catalyst.expressions.Floor(value)
                    : new org.apache.spark.sql.catalyst.expressions.Ceil(value);
        }
        return new Computed(
                name,
                DataTypes.DoubleType,
                List.of(Trees.cast(value, DataTypes.DoubleType)),
                values -> down ? Math.floor((Double) values[0]) : Math.ceil((Double) values[0]));
    }

    /** A half goes toward positive infinity, as in ksqlDB. With no number of places, the result is a BIGINT. */
    static Expression round(List<Expression> arguments) {
        return rounded("round", arguments);
    }

    /** Toward zero. Of a date, it is Spark's function. */
    static Expression trunc(List<Expression> arguments) {
        return arguments.size() == 2 && !(arguments.get(0).dataType() instanceof NumericType)
                ? new TruncDate(arguments.get(0), arguments.get(1))
                : rounded("trunc", arguments);
    }

    private static Expression rounded(String name, List<Expression> arguments) {
        DataType given = arguments.get(0).dataType();
        Expression value = given instanceof DecimalType || given instanceof IntegralType
                ? arguments.get(0)
                : Trees.cast(arguments.get(0), DataTypes.DoubleType);
        Expression places = arguments.size() == 1
                ? new Literal(0, DataTypes.IntegerType)
                : Trees.cast(arguments.get(1), DataTypes.IntegerType);
        DataType type = arguments.size() == 1
                ? DataTypes.LongType
                : given instanceof DecimalType && places.foldable()
                        ? new Round(value, places).dataType()
                        : value.dataType();
        return new Computed(name, type, List.of(value, places), values -> {
            if (values[0] instanceof Double number && !Double.isFinite(number) && type instanceof DoubleType) {
                return number;
            }
            BigDecimal number = values[0] instanceof Decimal decimal
                    ? decimal.toJavaBigDecimal()
                    : new BigDecimal(values[0].toString());
            BigDecimal rounded = number.setScale(
                    Math.max(-FURTHEST_PLACE, Math.min(FURTHEST_PLACE, (Integer) values[1])),
                    name.equals("trunc")
                            ? RoundingMode.DOWN
                            : number.signum() < 0 ? RoundingMode.HALF_DOWN : RoundingMode.HALF_UP);
            return type instanceof DecimalType decimal
                    ? fit(rounded, decimal)
                    : type instanceof DoubleType
                            ? (Object) rounded.doubleValue()
                            : Typed.fromJson(
                                    new JsonTree(
                                            DecimalNode.valueOf(rounded.setScale(0, RoundingMode.UNNECESSARY)),
                                            "the result"),
                                    type);
        });
    }
}
