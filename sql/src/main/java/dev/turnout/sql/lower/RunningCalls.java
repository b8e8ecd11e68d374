package dev.turnout.sql.lower;

import dev.turnout.sql.expression.Computed;
import dev.turnout.sql.expression.TimeFunctions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.run.aggregate.Slots;
import dev.turnout.sql.run.time.Fold;
import dev.turnout.sql.run.time.Picked;
import dev.turnout.sql.run.time.Running;
import dev.turnout.sql.run.time.SessionStart;
import dev.turnout.sql.run.time.Summed;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RangeFrame$;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;

/** The aggregates that a view can have with {@code OVER}. */
final class RunningCalls {
    private RunningCalls() {}

    /** @param store gives the column that holds a value */
    static Running.Call of(WindowExpression call, ToIntFunction<Expression> store, Lowering lowering) {
        SpecifiedWindowFrame frame = (SpecifiedWindowFrame) call.windowSpec().frameSpecification();
        boolean whole = call.windowSpec().orderSpec().isEmpty() && frame.upper().equals(UnboundedFollowing$.MODULE$);
        if (!frame.lower().equals(UnboundedPreceding$.MODULE$)
                || !(whole || frame.upper().equals(CurrentRow$.MODULE$))) {
            throw lowering.refusal(
                    call,
                    "this frame is not supported in a view: it must run from UNBOUNDED PRECEDING to the CURRENT ROW, or have no ORDER BY");
        }
        AggregateFunction function = ((AggregateExpression) call.windowFunction()).aggregateFunction();
        return new Running.Call(
                fold(function, store)
                        .orElseThrow(
                                () -> lowering.refusal(
                                        call,
                                        function.prettyName().toUpperCase(Locale.ROOT)
                                                + " OVER is not supported in a view; COUNT, SUM, AVG, MIN, MAX, STDDEV, VARIANCE, FIRST_VALUE and LAST_VALUE are")),
                whole || frame.frameType().equals(RangeFrame$.MODULE$));
    }

    private static Optional<Fold<?>> fold(AggregateFunction function, ToIntFunction<Expression> store) {
        Expression value = function.children().head();
        if (Computed.is(value, TimeFunctions.SESSIONS)) {
            return Optional.of(
                    new SessionStart(store.applyAsInt(value.children().head()), (Long)
                            value.children().last().eval(InternalRow.empty())));
        }
        String name = function.getClass().getSimpleName().toUpperCase(Locale.ROOT);
        if (name.matches("FIRST|LAST|MIN|MAX")) {
            return Optional.of(new Picked(
                    Picked.Which.valueOf(name),
                    store.applyAsInt(value),
                    value.dataType(),
                    function instanceof First first
                            ? first.ignoreNulls()
                            : !(function instanceof Last last) || last.ignoreNulls()));
        }
        Slots slots = new Slots();
        return Aggregates.summing(function, slots)
                .map(summing -> new Summed(
                        summing,
                        slots,
                        Trees.list(function.children()).stream()
                                .map(store::applyAsInt)
                                .toList()));
    }
}
