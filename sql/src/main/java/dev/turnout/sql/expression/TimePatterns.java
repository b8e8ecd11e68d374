package dev.turnout.sql.expression;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** Times to and from text, by the patterns of Java's {@link DateTimeFormatter}, as in ksqlDB. Spark takes only some of those. */
final class TimePatterns {
    private static final int MOST_KEPT = 1000;
    private static final Map<String, DateTimeFormatter> KNOWN = new ConcurrentHashMap<>();

    private TimePatterns() {}

    /** Formats a time. The arguments are the time, a pattern, and perhaps a zone. */
    static Expression format(List<Expression> arguments) {
        return new Computed(
                "format_timestamp",
                DataTypes.StringType,
                typed(arguments, DataTypes.TimestampType),
                values -> UTF8String.fromString(formatter(values[1])
                        .format(DateTimeUtils.microsToInstant((Long) values[0]).atZone(zone(values)))));
    }

    /** Of a text, a pattern, and perhaps the zone that it is in unless it names one. */
    static Expression parse(List<Expression> arguments) {
        return new Computed(
                "parse_timestamp",
                DataTypes.TimestampType,
                typed(arguments, DataTypes.StringType),
                values -> DateTimeUtils.instantToMicros(
                        instant(formatter(values[1]).parse(values[0].toString()), zone(values))));
    }

    /** A pattern or a zone that is a constant is tried at once, so that a wrong one is refused with its view. */
    private static List<Expression> typed(List<Expression> arguments, DataType first) {
        List<Expression> typed = IntStream.range(0, arguments.size())
                .mapToObj(i -> Trees.cast(arguments.get(i), i == 0 ? first : DataTypes.StringType))
                .toList();
        Object[] constants = typed.stream()
                .map(argument -> argument instanceof org.apache.spark.sql.catalyst.expressions.Literal literal
                        ? literal.value()
                        : null)
                .toArray();
        var unused = List.of(
                constants[1] == null ? "" : formatter(constants[1]),
                constants.length > 2 && constants[2] != null ? zone(constants) : "");
        return typed;
    }

    private static ZoneId zone(Object[] values) {
        return values.length > 2 ? ZoneId.of(values[2].toString(), ZoneId.SHORT_IDS) : ZoneOffset.UTC;
    }

    /** The default resolver would take the 30th of February for the 28th. A strict one wants an era beside {@code yyyy}. */
    private static DateTimeFormatter formatter(Object pattern) {
        if (KNOWN.size() > MOST_KEPT) {
            KNOWN.clear();
        }
        return KNOWN.computeIfAbsent(pattern.toString(), text -> {
            DateTimeFormatterBuilder builder =
                    new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(text);
            return (text.replaceAll("'[^']*'", "").matches("[^Gu]*y[^Gu]*")
                            ? builder.parseDefaulting(ChronoField.ERA, 1)
                            : builder)
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT);
        });
    }

    /** What the pattern leaves out is that of the start of 1970. A part that it has, and that fixes nothing, is a failure. */
    private static Instant instant(TemporalAccessor parsed, ZoneId given) {
        if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
            return Instant.from(parsed);
        }
        LocalDate day = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (day == null
                && parsed.isSupported(
                        java.time.temporal.WeekFields.of(Locale.US).weekBasedYear())) {
            throw new DateTimeException("YYYY is the year that a week belongs to: a date's year is yyyy");
        }
        if (time == null
                && Stream.of(ChronoField.HOUR_OF_AMPM, ChronoField.CLOCK_HOUR_OF_AMPM)
                        .anyMatch(parsed::isSupported)) {
            throw new DateTimeException(
                    "hh is an hour from 1 to 12, and needs a for AM or PM: the hour of a day is HH");
        }
        ToIntFunction<ChronoField> part = field -> parsed.isSupported(field)
                ? parsed.get(field)
                : field == ChronoField.YEAR ? 1970 : (int) field.range().getMinimum();
        LocalDate date = day != null
                ? day
                : parsed.isSupported(ChronoField.DAY_OF_YEAR)
                        ? LocalDate.ofYearDay(1970, part.applyAsInt(ChronoField.DAY_OF_YEAR))
                        : LocalDate.of(
                                part.applyAsInt(ChronoField.YEAR),
                                part.applyAsInt(ChronoField.MONTH_OF_YEAR),
                                part.applyAsInt(ChronoField.DAY_OF_MONTH));
        LocalTime clock = time != null
                ? time
                : LocalTime.of(
                        part.applyAsInt(ChronoField.HOUR_OF_DAY),
                        part.applyAsInt(ChronoField.MINUTE_OF_HOUR),
                        part.applyAsInt(ChronoField.SECOND_OF_MINUTE),
                        part.applyAsInt(ChronoField.NANO_OF_SECOND));
        return ZonedDateTime.of(date, clock, requireNonNullElse(parsed.query(TemporalQueries.zone()), given))
                .toInstant();
    }
}
