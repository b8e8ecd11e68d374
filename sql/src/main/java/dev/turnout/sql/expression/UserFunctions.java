package dev.turnout.sql.expression;

import static java.util.Objects.requireNonNull;

import dev.turnout.api.SqlFunction;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.plan.Plan;
import dev.turnout.sql.parse.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The functions of extensions. A query is compiled with their signatures alone, and finds their code in the plan that runs it. */
public final class UserFunctions implements Plan.Part {
    private static final long serialVersionUID = 1;
    private static final List<DataType> TYPES = List.of(
            DataTypes.StringType,
            DataTypes.IntegerType,
            DataTypes.LongType,
            DataTypes.DoubleType,
            DataTypes.BooleanType,
            DataTypes.TimestampType,
            DataTypes.DateType,
            DataTypes.BinaryType);

    private final Map<String, List<String>> signatures;
    private transient @Nullable Plan plan;
    private @Nullable Flow flow;
    private int calls;

    /** @param signatures as {@link #signature} gives them */
    public UserFunctions(Map<String, List<String>> signatures) {
        this.signatures = new HashMap<>(signatures);
    }

    /** The types of its arguments, and then that of its result. */
    public static List<String> signature(SqlFunction function) {
        return Stream.concat(function.takes().stream(), Stream.of(function.gives()))
                .map(type -> Types.name(TYPES.get(SqlFunction.TYPES.indexOf(type))))
                .toList();
    }

    @Override
    public void addTo(Plan whole) {
        plan = whole;
    }

    /** For a one-off query, whose expressions Spark sends to its tasks by themselves. */
    public void runIn(Flow carrier) {
        flow = carrier;
    }

    public boolean has(String name) {
        return signatures.containsKey(name);
    }

    /** How many have been compiled so far. */
    public int calls() {
        return calls;
    }

    /** A parsed call of one that it {@link #has}. */
    public Expression call(String name, List<Expression> arguments) {
        List<String> signature = requireNonNull(signatures.get(name));
        if (arguments.size() != signature.size() - 1) {
            throw new IllegalArgumentException(
                    name + " takes (" + String.join(", ", signature.subList(0, signature.size() - 1)) + ")");
        }
        calls++;
        DataType gives = Types.of(signature.get(arguments.size()));
        return new Computed(
                name,
                gives,
                IntStream.range(0, arguments.size())
                        .<Expression>mapToObj(
                                i -> new Cast(arguments.get(i), Types.of(signature.get(i)), Option.apply("UTC")))
                        .toList(),
                values -> run(name, signature, gives, values));
    }

    private @Nullable Object run(String name, List<String> signature, DataType gives, Object[] values) {
        Plan running = plan != null ? plan : flow != null ? flow.plan() : null;
        SqlFunction function = running == null ? null : running.functions().get(name);
        if (function == null
                || function.takes().size() != values.length
                || !function.gives().equals(SqlFunction.TYPES.get(TYPES.indexOf(gives)))) {
            throw new IllegalStateException(
                    "no extension has the function " + name + " with the types " + String.join(", ", signature));
        }
        Object result = function.body()
                .apply(IntStream.range(0, values.length)
                        .mapToObj(i -> external(values[i], function.takes().get(i)))
                        .toList());
        return function.gives().cast(result) instanceof String text
                ? UTF8String.fromString(text)
                : result instanceof Instant time
                        ? (Object) DateTimeUtils.instantToMicros(time)
                        : result instanceof LocalDate day ? (Object) Math.toIntExact(day.toEpochDay()) : result;
    }

    private static Object external(Object value, Class<?> type) {
        return type == Instant.class
                ? DateTimeUtils.microsToInstant((Long) value)
                : type == LocalDate.class
                        ? LocalDate.ofEpochDay((Integer) value)
                        : value instanceof UTF8String
                                ? value.toString()
                                : value instanceof byte[] bytes ? bytes.clone() : value;
    }
}
