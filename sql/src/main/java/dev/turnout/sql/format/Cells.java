package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.record.JsonTree;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Reads the numbers and dates of a spreadsheet's cells. Where a spelling has two meanings, the file's first cells decide,
 * and if they do not, the cell is refused.
 */
final class Cells {
    private static final Pattern NUMBER =
            Pattern.compile("([-+]?)(\\d{1,3}(?:([.,' ])\\d{3})(?:\\3\\d{3})*|\\d*)(?:([.,])(\\d+))?");
    private static final Pattern ONE_MARK = Pattern.compile("[-+]?[1-9]\\d{0,2}([.,])\\d{3}");
    private static final Pattern DATE = Pattern.compile("(\\d{1,2})([./-])(\\d{1,2})\\2(\\d{4}|\\d\\d)(?:,? +(.*))?");
    private static final List<DateTimeFormatter> DAYS = formats(
            "uuuu-M-d",
            "uuuu/M/d",
            "uuuu.M.d",
            "d MMM uuuu",
            "d MMMM uuuu",
            "d-MMM-uuuu",
            "d-MMM-uu",
            "MMM d, uuuu",
            "MMMM d, uuuu",
            "MMM d uuuu");
    private static final List<DateTimeFormatter> CLOCKS = formats("h:mm[:ss][ ]a", "H:mm[:ss[.SSS]]");
    private static final Pattern DAY_AND_CLOCK = Pattern.compile("(.*?)(?:,? +(\\d\\d?:\\d\\d[\\d:. APMapm]*))?");

    private final Set<Character> decimalMarks = new HashSet<>();
    private final Set<Boolean> dayFirst = new HashSet<>();

    /** Learns from a cell of a column of this type. */
    void observe(String cell, DataType type) {
        Matcher number = NUMBER.matcher(plain(cell));
        Matcher date = DATE.matcher(plain(cell));
        if (type instanceof NumericType
                && number.matches()
                && !ONE_MARK.matcher(plain(cell)).matches()
                && number.group(4) != null) {
            decimalMarks.add(number.group(4).charAt(0));
        } else if (isTime(type)
                && date.matches()
                && Integer.parseInt(date.group(1)) > 12 != Integer.parseInt(date.group(3)) > 12) {
            dayFirst.add(Integer.parseInt(date.group(1)) > 12);
        }
    }

    private static boolean isTime(DataType type) {
        return type instanceof DateType || type instanceof TimestampType;
    }

    private static String plain(String cell) {
        return cell.replaceAll("\\p{Zs}", " ").replace('\u2212', '-').strip();
    }

    /** The cell as JSON that {@link Typed} reads, or where it is of no known spelling, refuses. */
    JsonNode read(String cell, DataType type, String column, char delimiter) {
        String text = plain(cell);
        if (text.isEmpty() || (!(type instanceof StringType) && text.matches("(?i)null|#?n/?a|\\\\N"))) {
            return NullNode.getInstance();
        }
        if (Typed.isNested(type)) {
            return text.matches("(?s)[\\[{].*") ? JsonTree.parse(text.getBytes(UTF_8)) : TextNode.valueOf(text);
        }
        return TextNode.valueOf(
                type instanceof NumericType
                        ? number(text, type, column, delimiter)
                        : isTime(type)
                                ? time(text, column)
                                : type instanceof BooleanType
                                        ? text.replaceFirst("(?i)^(yes|y|t|1)$", "true")
                                                .replaceFirst("(?i)^(no|n|f|0)$", "false")
                                        : cell.strip());
    }

    private String number(String cell, DataType type, String column, char delimiter) {
        String text = cell.replaceAll("^([-+]?)\\p{Sc} ?| ?\\p{Sc}$", "$1");
        if (type instanceof IntegralType && text.matches("(?i).*\\de\\+?\\d\\d+")) {
            throw new UnreadableException(column + " is " + cell
                    + ", which has lost its last digits: format the column as text, and save it again");
        }
        Matcher one = ONE_MARK.matcher(text);
        if (one.matches()) {
            char mark = one.group(1).charAt(0);
            boolean known = decimalMarks.size() == 1 || delimiter == ',';
            boolean whole = type instanceof IntegralType;
            if (!known && (whole ? text.endsWith("000") : mark == ',')) {
                throw new UnreadableException(column + " is " + cell + ", in which the " + mark
                        + " may mark decimals or thousands: save it without separators of thousands");
            }
            boolean decimal = known
                    ? mark
                            == (decimalMarks.size() == 1
                                    ? decimalMarks.iterator().next()
                                    : '.')
                    : !whole;
            return text.replace(one.group(1), decimal ? "." : "");
        }
        Matcher number = NUMBER.matcher(text);
        if (text.matches("[-+]?0[.,]\\d+") || !number.matches()) {
            return text.replaceFirst("^([-+]?\\d+),(\\d+([eE][-+]?\\d+)?)$", "$1.$2");
        }
        return number.group(1)
                + number.group(2).replaceAll("\\D", "")
                + (number.group(5) == null ? "" : "." + number.group(5));
    }

    private String time(String text, String column) {
        if (text.matches("\\d{5}([.,]\\d+)?")) {
            throw new UnreadableException(column + " is " + text
                    + ", which looks like a spreadsheet's day number: format the column as dates");
        }
        Matcher date = DATE.matcher(text);
        String spelled = text.matches("(19|20)\\d{6}") ? text.replaceFirst("(....)(..)(..)", "$1-$2-$3") : text;
        if (date.matches()) {
            int first = Integer.parseInt(date.group(1));
            int second = Integer.parseInt(date.group(3));
            boolean plain = first > 12
                    || second > 12
                    || first == second
                    || date.group(2).equals(".");
            if (!plain && dayFirst.size() != 1) {
                throw new UnreadableException(column + " is " + text
                        + ", which may start with the day or with the month: save dates as YYYY-MM-DD");
            }
            boolean day = plain ? second <= 12 : dayFirst.contains(true);
            int year = Integer.parseInt(date.group(4));
            spelled = "%d-%d-%d %s"
                    .formatted(
                            year < 30 ? 2000 + year : year < 100 ? 1900 + year : year,
                            day ? second : first,
                            day ? first : second,
                            requireNonNullElse(date.group(5), ""))
                    .strip();
        }
        Matcher parts = DAY_AND_CLOCK.matcher(spelled);
        return !parts.matches()
                ? text
                : parse(parts.group(1), DAYS, LocalDate::from)
                        .flatMap(day -> parse(requireNonNullElse(parts.group(2), "0:00"), CLOCKS, LocalTime::from)
                                .map(day::atTime))
                        .map(time -> time.toInstant(ZoneOffset.UTC).toString())
                        .orElse(text);
    }

    private static <T> Optional<T> parse(
            String text, List<DateTimeFormatter> formats, java.time.temporal.TemporalQuery<T> query) {
        return formats.stream()
                .flatMap(format -> {
                    try {
                        return Stream.of(format.parse(text, query));
                    } catch (DateTimeException e) {
                        return Stream.empty();
                    }
                })
                .findFirst();
    }

    private static List<DateTimeFormatter> formats(String... patterns) {
        return Stream.of(patterns)
                .map(pattern -> new DateTimeFormatterBuilder()
                        .parseCaseInsensitive()
                        .appendPattern(pattern)
                        .toFormatter(Locale.ENGLISH)
                        .withResolverStyle(java.time.format.ResolverStyle.STRICT))
                .toList();
    }
}
