package dev.turnout.sql.operator;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Typed;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate, as an exact part of its group's tally: whole counts, a decimal that holds a double's every digit, and
 * for the rest a count of each value. So whatever is withdrawn leaves no trace.
 *
 * <p>An aggregate that needs every value, and gives few, spreads them over buckets. The group holds only each bucket's
 * own result, so one change costs the same however large the group is.
 *
 * @param limit the K of TOPK; for the two kinds by offset, 1 if nulls count and 0 if not
 * @param onlyGrows whether no row of its input is ever withdrawn, so that a value once beaten is of no more use
 */
public record Aggregator(int index, Kind kind, List<Expression> arguments, int limit, boolean onlyGrows)
        implements Serializable {
    /** Each has four counts in the tally: of values that are not null, of NaNs, and of the two infinities. */
    private static final int COUNTS = 4;

    public enum Kind {
        COUNT,
        SUM,
        AVG,
        COLLECT_SET,
        COUNT_DISTINCT,
        MIN,
        MAX,
        TOPK,
        TOPKDISTINCT,
        LATEST_BY_OFFSET,
        EARLIEST_BY_OFFSET;

        public boolean isByOffset() {
            return this == LATEST_BY_OFFSET || this == EARLIEST_BY_OFFSET;
        }
    }

    boolean isSpread() {
        return kind.compareTo(Kind.COUNT_DISTINCT) >= 0 && !isPeak();
    }

    private boolean isPeak() {
        return onlyGrows && (kind == Kind.MIN || kind == Kind.MAX) && Peaks.canHold(given());
    }

    /** A least value is kept as the peak of the reversed order. */
    private long flipped(long peak) {
        return kind == Kind.MIN ? ~peak : peak;
    }

    /** As in Spark SQL. */
    public DataType type() {
        return switch (kind) {
            case COUNT, COUNT_DISTINCT -> DataTypes.LongType;
            case SUM ->
                given() instanceof DecimalType decimal
                        ? bounded(decimal.precision() + 10, decimal.scale())
                        : given() instanceof IntegralType ? DataTypes.LongType : DataTypes.DoubleType;
            case AVG ->
                given() instanceof DecimalType decimal
                        ? bounded(decimal.precision() + 4, decimal.scale() + 4)
                        : DataTypes.DoubleType;
            case COLLECT_SET, TOPK, TOPKDISTINCT -> DataTypes.createArrayType(given());
            case MIN, MAX, LATEST_BY_OFFSET, EARLIEST_BY_OFFSET -> given();
        };
    }

    private static DataType bounded(int precision, int scale) {
        return DataTypes.createDecimalType(
                Math.min(precision, DecimalType.MAX_PRECISION()), Math.min(scale, DecimalType.MAX_SCALE()));
    }

    private DataType given() {
        return arguments.get(0).dataType();
    }

    private char mark() {
        return (char) ('a' + index);
    }

    /** @param spread takes each element that goes to a bucket, in place of the group */
    void contribute(Tuple row, Tally group, Consumer<String> spread) {
        List<String> texts = new ArrayList<>();

        for (Expression argument : arguments) {
            Object value = row.evaluate(argument);
            if (value == null && !(kind.isByOffset() && limit == 1)) {
                return;
            }
            if (kind == Kind.SUM || kind == Kind.AVG) {
                add(requireNonNull(value), group);
            } else if (isPeak()) {
                group.withPeak(index, flipped(Peaks.of(requireNonNull(value), given())));
            } else if (kind != Kind.COUNT) {
                texts.add(Typed.toText(value, argument.dataType()));
            }
        }
        if (!isSpread() && kind != Kind.COLLECT_SET) {
            group.withSum(index * COUNTS, 1);
            return;
        }
        String element = mark() + String.join(ViewShape.SEPARATOR, texts);
        if (isSpread()) {
            spread.accept(kind.isByOffset() ? element + ViewShape.SEPARATOR + row.id() : element);
        } else {
            group.withElement(element);
        }
    }

    private void add(Object value, Tally group) {
        if (value instanceof Decimal decimal) {
            group.withDecimal(index, decimal.toJavaBigDecimal());
        } else if (!(value instanceof Double || value instanceof Float)) {
            group.withDecimal(index, BigDecimal.valueOf(((Number) value).longValue()));
        } else {
            double number = ((Number) value).doubleValue();
            if (Double.isFinite(number)) {
                group.withDecimal(index, new BigDecimal(number));
            } else {
                group.withSum(index * COUNTS + (Double.isNaN(number) ? 1 : number > 0 ? 2 : 3), 1);
            }
        }
    }

    /** Adds the change in what a bucket gives its group. A group that prunes itself is told only of what is new. */
    void summarise(Tally before, Tally after, Tally group) {
        if (kind == Kind.COUNT_DISTINCT) {
            group.withSum(
                    index * COUNTS,
                    (long) after.elements(mark()).size()
                            - before.elements(mark()).size());
        } else if (isSpread()) {
            Map<String, Long> change = new HashMap<>();
            candidates(before).forEach(element -> change.merge(element, -1L, Long::sum));
            candidates(after).forEach(element -> change.merge(element, 1L, Long::sum));
            change.forEach(
                    (element, times) -> group.withElement(mark() + element, onlyGrows ? Math.max(0, times) : times));
        }
    }

    /** Leaves a group only its candidates, if no other can ever become one. */
    void prune(Tally group) {
        if (onlyGrows && isSpread() && kind != Kind.COUNT_DISTINCT) {
            List<String> kept = candidates(group);
            group.elements(mark()).forEach((element, times) -> group.withElement(mark() + element, -times));
            kept.forEach(element -> group.withElement(mark() + element));
        }
    }

    /** The elements that can be in the result, best first. The candidates of all buckets hold those of the whole. */
    private List<String> candidates(Tally tally) {
        Map<String, Long> elements = tally.elements(mark());
        if (kind.isByOffset()) {
            // Offsets order a partition's messages. Across partitions, the last or first of each compete by timestamp.
            Comparator<String> byOffset = directed(Comparator.comparing(element -> Tuple.offsetIn(idIn(element))));
            return elements.keySet().stream()
                    .collect(Collectors.toMap(
                            element -> Tuple.partitionIn(idIn(element)),
                            element -> element,
                            BinaryOperator.minBy(byOffset)))
                    .values()
                    .stream()
                    .sorted(directed(Comparator.comparing(Aggregator::idIn)))
                    .toList();
        }
        Comparator<Object> byValue = TypeUtils.getInterpretedOrdering(given());
        Comparator<Map.Entry<Object, String>> order =
                directed(Map.Entry.<Object, String>comparingByKey(byValue).thenComparing(Map.Entry::getValue));
        Stream<Map.Entry<Object, String>> values =
                elements.keySet().stream().map(text -> Map.entry(requireNonNull(Typed.fromText(text, given())), text));
        return (kind == Kind.MIN || kind == Kind.MAX ? values.min(order).stream() : values.sorted(order))
                .map(Map.Entry::getValue)
                .flatMap(text -> Stream.generate(() -> text)
                        .limit(kind == Kind.TOPK ? Math.min(limit, elements.getOrDefault(text, 0L)) : 1))
                .limit(kind == Kind.TOPK || kind == Kind.TOPKDISTINCT ? limit : Long.MAX_VALUE)
                .toList();
    }

    private <T> Comparator<T> directed(Comparator<T> ascending) {
        return kind == Kind.MIN || kind == Kind.EARLIEST_BY_OFFSET || kind == Kind.COLLECT_SET
                ? ascending
                : ascending.reversed();
    }

    private static String idIn(String element) {
        return element.substring(element.indexOf(0) + 1);
    }

    @Nullable
    Object result(Tally tally) {
        long count = tally.sum(index * COUNTS);
        if (isPeak()) {
            return count == 0 ? null : Peaks.value(flipped(tally.peak(index)), given());
        }
        return switch (kind) {
            case COUNT, COUNT_DISTINCT -> count;
            case SUM -> count == 0 ? null : quotient(tally, 1);
            case AVG -> count == 0 ? null : quotient(tally, count);
            case COLLECT_SET, TOPK, TOPKDISTINCT ->
                new GenericArrayData(candidates(tally).stream()
                        .map(text -> Typed.fromText(text, given()))
                        .toArray());
            case MIN, MAX, LATEST_BY_OFFSET, EARLIEST_BY_OFFSET ->
                candidates(tally).stream()
                        .findFirst()
                        .map(element -> Typed.fromText(element.split(ViewShape.SEPARATOR, 2)[0], given()))
                        .orElse(null);
        };
    }

    private @Nullable Object quotient(Tally tally, long divisor) {
        BigDecimal sum = tally.decimal(index);
        if (type() instanceof DecimalType decimal) {
            return Typed.decimal(
                    sum.divide(BigDecimal.valueOf(divisor), decimal.scale(), RoundingMode.HALF_UP), decimal);
        }
        if (type() instanceof LongType) {
            return sum.longValue();
        }
        double unbounded = (tally.sum(index * COUNTS + 1) > 0 ? Double.NaN : 0)
                + (tally.sum(index * COUNTS + 2) > 0 ? Double.POSITIVE_INFINITY : 0)
                + (tally.sum(index * COUNTS + 3) > 0 ? Double.NEGATIVE_INFINITY : 0);
        return Double.isFinite(unbounded) ? Double.parseDouble(sum.toString()) / (double) divisor : unbounded;
    }
}
