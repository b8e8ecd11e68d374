package dev.turnout.postgres;

import dev.turnout.api.Labels;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Hex;
import org.jspecify.annotations.Nullable;

/** Parameters, and Postgres's typed texts, as literals of Turnout's SQL. A text only ever becomes a quoted text. */
final class Literals {
    private static final int MOST_DIGITS = 38;

    /** Other types that clients send, as the ones that they are read as. */
    private static final Map<Integer, Integer> ALIKE =
            Map.of(26, 23, 1114, 1184, 1115, 1185, 1043, 25, 1015, 1009, 1042, 25, 19, 25, 18, 25, 705, 25, 0, 25);

    private static final Pattern ITEM =
            Pattern.compile("\\G\\s*(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^,{}\"]++))\\s*(?:,|$)", Pattern.DOTALL);

    private Literals() {}

    static String ofParameter(int declared, byte @Nullable [] value, boolean binary) {
        int oid = ALIKE.getOrDefault(declared, declared);
        PgType type = Stream.of(PgType.values())
                .filter(known -> known.oid == oid || known.arrayOid == oid)
                .findFirst()
                .orElse(PgType.TEXT);
        if (value == null) {
            return type.arrayOid == oid ? "CAST(NULL AS ARRAY<" + type.ours + ">)" : "CAST(NULL AS " + type.ours + ")";
        }
        if (!binary) {
            return type.arrayOid == oid
                    ? array(Wire.text(ByteBuffer.wrap(value)), type)
                    : of(Wire.text(ByteBuffer.wrap(value)), type);
        }
        ByteBuffer bytes = ByteBuffer.wrap(value);
        if (type.oid != oid && type.arrayOid != oid) {
            throw new PgException(
                    PgException.UNSUPPORTED, "a parameter of the type " + declared + " must be sent as text");
        }
        if (type.oid == oid) {
            return of(decoded(bytes, type), type);
        }
        int dimensions = bytes.getInt();
        if (dimensions > 1) {
            throw new PgException(PgException.UNSUPPORTED, "an array parameter can have one dimension");
        }
        List<String> items = new ArrayList<>();
        for (bytes.position(12 + 8 * dimensions); bytes.hasRemaining(); ) {
            items.add(ofParameter(type.oid, Wire.value(bytes), true));
        }
        return listed(items, type);
    }

    private static String decoded(ByteBuffer bytes, PgType type) {
        return switch (type) {
            case BOOL -> bytes.get() == 0 ? "f" : "t";
            case BYTEA -> "\\x" + Hex.encodeHexString(bytes);
            case INT2 -> Short.toString(bytes.getShort());
            case INT4 -> Integer.toString(bytes.getInt());
            case INT8 -> Long.toString(bytes.getLong());
            case FLOAT4 -> Float.toString(bytes.getFloat());
            case FLOAT8 -> Double.toString(bytes.getDouble());
            case DATE ->
                LocalDate.ofEpochDay((long) bytes.getInt() + PgType.EPOCH_DAY).toString();
            case TIME -> LocalTime.ofNanoOfDay(bytes.getLong() * 1000).toString();
            case TIMESTAMPTZ ->
                Instant.EPOCH
                        .plus(bytes.getLong() + PgType.EPOCH_MICROS, ChronoUnit.MICROS)
                        .toString();
            case NUMERIC -> numeric(bytes);
            case TEXT, JSON -> Wire.text(bytes);
        };
    }

    private static String numeric(ByteBuffer bytes) {
        int digits = bytes.getShort();
        int weight = bytes.getShort();
        int sign = bytes.getShort();
        int scale = bytes.getShort();
        if ((sign != 0 && sign != 0x4000)
                || digits > MOST_DIGITS
                || Math.abs(weight) > MOST_DIGITS
                || scale > MOST_DIGITS) {
            throw invalid("this number", PgType.NUMERIC);
        }
        BigDecimal number = BigDecimal.ZERO;
        for (int i = 0; i < digits; i++) {
            number = number.add(BigDecimal.valueOf(bytes.getShort(), 4 * (i - weight)));
        }
        return (sign == 0 ? "" : "-")
                + number.setScale(scale, RoundingMode.DOWN).toPlainString();
    }

    static String of(String text, PgType type) {
        String plain = text.strip();
        String form =
                switch (type) {
                    case INT2, INT4, INT8 -> "[-+]?\\d{1,19}";
                    case NUMERIC -> "[-+]?(\\d{1,38}\\.?\\d{0,38}|\\.\\d{1,38})([eE][-+]?\\d{1,2})?";
                    case BYTEA -> "\\\\x\\p{XDigit}*+";
                    default -> "(?s).*";
                };
        if (!plain.matches(form)) {
            throw invalid(Token.quoted(Labels.shortened(text, 40)), type);
        }
        return switch (type) {
            case TEXT, JSON -> Token.quoted(text);
            case INT2, INT4, INT8, NUMERIC -> {
                String number = new BigDecimal(plain).toPlainString()
                        + (type == PgType.INT8 ? "L" : type == PgType.NUMERIC ? "BD" : "");
                yield number.startsWith("-") ? "(" + number + ")" : number;
            }
            case BYTEA -> "unhex('" + plain.substring(2) + "')";
            // The JDBC driver puts a zone after a date and a time.
            case DATE, TIME ->
                "CAST(" + Token.quoted(plain.replaceFirst("( |(?<=:\\d\\d)|(?<=\\.\\d{1,6}))[-+]\\d\\d(:\\d\\d)?$", ""))
                        + " AS " + type.ours + ")";
            case BOOL, FLOAT4, FLOAT8, TIMESTAMPTZ -> "CAST(" + Token.quoted(plain) + " AS " + type.ours + ")";
        };
    }

    /** Of a text such as <code>{a,"b c",NULL}</code>. */
    static String array(String text, PgType type) {
        String plain = text.strip();
        String inner = plain.startsWith("{") && plain.endsWith("}")
                ? plain.substring(1, plain.length() - 1).strip()
                : "{";
        List<MatchResult> items = ITEM.matcher(inner).results().toList();
        if ((items.isEmpty() ? 0 : items.get(items.size() - 1).end()) < inner.length()) {
            throw new PgException("22P02", "malformed array literal: " + Labels.shortened(text, 40));
        }
        return listed(
                items.stream()
                        .map(item -> item.group(1) != null
                                ? of(item.group(1).replaceAll("(?s)\\\\(.)", "$1"), type)
                                : item.group(2).strip().equalsIgnoreCase("null")
                                        ? "NULL"
                                        : of(item.group(2).strip(), type))
                        .toList(),
                type);
    }

    private static String listed(List<String> items, PgType type) {
        return items.isEmpty()
                ? "CAST(ARRAY() AS ARRAY<" + type.ours + ">)"
                : "ARRAY[" + String.join(", ", items) + "]";
    }

    private static PgException invalid(String value, PgType type) {
        return new PgException("22P02", value + " is no value of the type " + type.formal);
    }
}
