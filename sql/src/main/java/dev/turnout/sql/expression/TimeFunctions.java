package dev.turnout.sql.expression;

import dev.turnout.sql.format.Typed;
import dev.turnout.sql.parse.Types;
import java.time.LocalTime;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnixMillis;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/** The calls that stand for SQL's clauses of time, and the functions of {@code TIME}. */
public final class TimeFunctions {
    /** Of two ROWTIMEs, and how long before and after the first the second may lie. */
    public static final String WITHIN = "ksql_within";

    /** Marks a join as of its argument. It is rewritten, and never evaluated. */
    public static final String AS_OF = "ksql_as_of";

    /** Of a time and a gap. It marks where rows get their session, and is never evaluated either. */
    public static final String SESSIONS = "ksql_sessions";

    private static final long DAY_MICROS = 86_400_000_000L;

    private TimeFunctions() {}

    static void addTo(BiConsumer<String, Function<List<Expression>, Expression>> add) {
        add.accept(
                WITHIN,
                four -> new Computed(
                        WITHIN,
                        DataTypes.BooleanType,
                        four.stream().map(TimeFunctions::millis).toList(),
                        values -> {
                            long distance = (Long) values[1] - (Long) values[0];
                            return Windows.canHold(values[0])
                                    && Windows.canHold(values[1])
                                    && distance >= -(Long) values[2]
                                    && distance <= (Long) values[3];
                        }));
        add.accept(AS_OF, one -> marker(AS_OF, DataTypes.BooleanType, List.of(millis(one.get(0)))));
        add.accept(
                SESSIONS,
                both -> marker(SESSIONS, DataTypes.createArrayType(StructType.fromDDL("start LONG, end LONG")), both));
        add.accept("ksql_time", one -> toTime(one.get(0)));
        add.accept(
                "ksql_time_beside",
                both -> both.get(0).dataType().equals(Types.TIME) ? toTime(both.get(1)) : both.get(1));
        add.accept(
                "ksql_time_of",
                one -> new Computed(
                        "time_of", DataTypes.TimestampType, List.of(toTime(one.get(0))), values -> values[0]));
    }

    public static Expression marker(String name, DataType type, List<Expression> arguments) {
        return new Computed(name, type, arguments, values -> {
            throw new IllegalStateException("this clause of time cannot be computed here");
        });
    }

    static boolean isClause(Expression node) {
        return Stream.of(WITHIN, AS_OF, SESSIONS).anyMatch(name -> Computed.is(node, name));
    }

    private static Expression millis(Expression time) {
        if (time.dataType() instanceof IntegralType) {
            return Trees.cast(time, DataTypes.LongType);
        }
        if (!(time.dataType() instanceof TimestampType || time.dataType() instanceof DateType)) {
            throw new IllegalArgumentException(
                    "expected a ROWTIME, a TIMESTAMP or a DATE, not " + Types.name(time.dataType()));
        }
        return new UnixMillis(Trees.cast(time, DataTypes.TimestampType));
    }

    /** What {@code CAST(x AS TIME)} gives. */
    static Expression toTime(Expression value) {
        if (value.dataType() instanceof TimestampType) {
            return new Computed(
                    "time_of_day", Types.TIME, List.of(value), values -> Math.floorMod((Long) values[0], DAY_MICROS));
        }
        if (value.dataType() instanceof StringType) {
            return new Computed(
                    "time",
                    Types.TIME,
                    List.of(value),
                    values -> LocalTime.parse(values[0].toString().strip()).toNanoOfDay() / 1000);
        }
        if (!(value.dataType() instanceof NullType) && !value.dataType().equals(Types.TIME)) {
            throw new IllegalArgumentException(Types.name(value.dataType()) + " cannot be cast to TIME");
        }
        return Trees.cast(value, Types.TIME);
    }

    /** A cast between a time and a text, which Spark would spell as an interval; empty for any other. */
    static Optional<Expression> cast(Cast cast) {
        if (cast.dataType().equals(Types.TIME) && cast.child().dataType() instanceof StringType) {
            return Optional.of(toTime(cast.child()));
        }
        return cast.dataType() instanceof StringType && cast.child().dataType().equals(Types.TIME)
                ? Optional.of(new Computed(
                        "time_text",
                        DataTypes.StringType,
                        List.of(cast.child()),
                        values -> UTF8String.fromString(
                                Typed.toJson(values[0], Types.TIME).asText())))
                : Optional.empty();
    }
}
