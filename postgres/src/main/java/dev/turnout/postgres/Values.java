package dev.turnout.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.turnout.core.Json;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.format.Typed;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Spark's values in the two formats of results. */
final class Values {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("^$|^(?i:null)$|[{},\"\\\\\\s]");
    private static final DateTimeFormatter DAY = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR_OF_ERA, 4, 9, java.time.format.SignStyle.NOT_NEGATIVE)
            .appendPattern("-MM-dd")
            .toFormatter(Locale.ROOT);
    private static final BigInteger BASE = BigInteger.valueOf(10_000);

    private Values() {}

    /** A client in C would cut a text at a NUL, so that comes as the sign for one. */
    static String text(Object value, DataType type) {
        if (PgType.isArray(type)) {
            DataType item = ((ArrayType) type).elementType();
            return Stream.of(((ArrayData) value).toObjectArray(item))
                    .map(each -> each == null ? "NULL" : item(text(each, item)))
                    .collect(joining(",", "{", "}"));
        }
        return switch (PgType.of(type)) {
            case BOOL -> (Boolean) value ? "t" : "f";
            case BYTEA -> "\\x" + HexFormat.of().formatHex((byte[]) value);
            case INT2, INT4, INT8 -> value.toString();
            case FLOAT4, FLOAT8 -> real(value.toString());
            case NUMERIC -> Typed.toJson(value, type).decimalValue().toPlainString();
            case DATE -> dated(LocalDate.ofEpochDay((Integer) value), "");
            case TIME -> Typed.toJson(value, type).asText();
            case TIMESTAMPTZ -> {
                OffsetDateTime time =
                        Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
                yield dated(time.toLocalDate(), " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + "+00");
            }
            case JSON -> Json.plainly(Typed.toJson(value, type));
            case TEXT ->
                (type instanceof StringType
                                ? value.toString()
                                : String.valueOf(Trees.cast(new Literal(value, type), DataTypes.StringType)
                                        .eval(InternalRow.empty())))
                        .replace('\0', '␀');
        };
    }

    private static String dated(LocalDate day, String time) {
        return DAY.format(day) + time + (day.getYear() < 1 ? " BC" : "");
    }

    /** As Postgres spells it: without an exponent up to 15 digits, and without a needless fraction. */
    private static String real(String java) {
        if (!Character.isDigit(java.charAt(java.length() - 1))) {
            return java;
        }
        BigDecimal number = new BigDecimal(java).stripTrailingZeros();
        int exponent = number.precision() - number.scale() - 1;
        return exponent >= -4 && exponent < 15
                ? number.toPlainString()
                : number.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                        + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static String item(String text) {
        return NEEDS_QUOTES.matcher(text).find()
                ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                : text;
    }

    static byte[] binary(Object value, DataType type) {
        if (PgType.isArray(type)) {
            return array(
                    ((ArrayData) value).toObjectArray(((ArrayType) type).elementType()),
                    ((ArrayType) type).elementType());
        }
        PgType kind = PgType.of(type);
        ByteBuffer fixed = ByteBuffer.allocate(Math.max(0, kind.size));
        return switch (kind) {
            case BOOL -> new byte[] {(byte) ((Boolean) value ? 1 : 0)};
            case BYTEA -> (byte[]) value;
            case INT2 -> fixed.putShort(((Number) value).shortValue()).array();
            case INT4 -> fixed.putInt((Integer) value).array();
            case INT8 -> fixed.putLong((Long) value).array();
            case TIME ->
                fixed.putLong(LocalTime.parse(text(value, type)).toNanoOfDay() / 1000)
                        .array();
            case FLOAT4 -> fixed.putFloat((Float) value).array();
            case FLOAT8 -> fixed.putDouble((Double) value).array();
            case DATE -> fixed.putInt((Integer) value - PgType.EPOCH_DAY).array();
            case TIMESTAMPTZ ->
                fixed.putLong((Long) value - PgType.EPOCH_MICROS).array();
            case NUMERIC -> numeric(Typed.toJson(value, type).decimalValue());
            case TEXT, JSON -> text(value, type).getBytes(UTF_8);
        };
    }

    private static byte[] array(@Nullable Object[] items, DataType type) {
        Body out = new Body()
                .int32(items.length == 0 ? 0 : 1)
                .int32(Arrays.asList(items).contains(null) ? 1 : 0)
                .int32(PgType.oidOf(type));
        if (items.length > 0) {
            out.int32(items.length).int32(1);
        }
        for (Object item : items) {
            out.value(item == null ? null : binary(item, type));
        }
        return out.toByteArray();
    }

    /** Digits in base 10,000, with the weight of the first, a sign and a scale. */
    private static byte[] numeric(BigDecimal number) {
        int fraction = (number.scale() + 3) / 4;
        Deque<Integer> digits = new ArrayDeque<>();
        for (BigInteger rest = number.abs().setScale(4 * fraction).unscaledValue();
                rest.signum() > 0;
                rest = rest.divide(BASE)) {
            digits.addFirst(rest.mod(BASE).intValue());
        }
        Body out = new Body()
                .int16(digits.size())
                .int16(digits.isEmpty() ? 0 : digits.size() - fraction - 1)
                .int16(number.signum() < 0 ? 0x4000 : 0)
                .int16(number.scale());
        digits.forEach(out::int16);
        return out.toByteArray();
    }
}
