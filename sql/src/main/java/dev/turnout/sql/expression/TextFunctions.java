package dev.turnout.sql.expression;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** ksqlDB's functions of text, bytes and URLs that Spark's cannot spell. */
final class TextFunctions {
    private static final DataType TEXT = DataTypes.StringType;
    private static final DataType INT = DataTypes.IntegerType;
    private static final DataType BYTES = DataTypes.BinaryType;

    private final BiConsumer<String, Function<List<Expression>, Expression>> add;

    private TextFunctions(BiConsumer<String, Function<List<Expression>, Expression>> add) {
        this.add = add;
    }

    static void addTo(BiConsumer<String, Function<List<Expression>, Expression>> add) {
        TextFunctions all = new TextFunctions(add);
        all.define(
                "trim", TEXT, List.of(TEXT), values -> text(values[0].toString().trim()));
        all.define("chr", TEXT, List.of(INT), values -> character((Integer) values[0]));
        all.define("initcap", TEXT, List.of(TEXT), values -> capitalised(values[0].toString()));
        all.define(
                "instr",
                INT,
                List.of(TEXT, TEXT, INT, INT),
                values -> place(values[0].toString(), values[1].toString(), (Integer) values[2], (Integer) values[3]));
        all.define(
                "to_bytes", BYTES, List.of(TEXT, TEXT), values -> toBytes(values[0].toString(), values[1].toString()));
        all.define(
                "from_bytes",
                TEXT,
                List.of(BYTES, TEXT),
                values -> text(fromBytes((byte[]) values[0], values[1].toString())));
        all.define("int_from_bytes", INT, List.of(BYTES, TEXT), values -> number(values, Integer.BYTES)
                .getInt());
        all.define("bigint_from_bytes", DataTypes.LongType, List.of(BYTES, TEXT), values -> number(values, Long.BYTES)
                .getLong());
        all.define(
                "double_from_bytes", DataTypes.DoubleType, List.of(BYTES, TEXT), values -> number(values, Double.BYTES)
                        .getDouble());
        all.define(
                "url_extract_path",
                TEXT,
                List.of(TEXT),
                values -> text(url(values).getPath()));
        all.define(
                "url_extract_query",
                TEXT,
                List.of(TEXT),
                values -> text(url(values).getQuery()));
        all.define(
                "url_extract_fragment",
                TEXT,
                List.of(TEXT),
                values -> text(url(values).getFragment()));
        all.define("url_extract_port", INT, List.of(TEXT), values -> port(url(values)));
        all.define(
                "url_extract_parameter",
                TEXT,
                List.of(TEXT, TEXT),
                values -> text(parameter(url(values), values[1].toString())));
    }

    private void define(String name, DataType result, List<DataType> takes, Computed.Body body) {
        add.accept(
                "ksql_" + name,
                given -> new Computed(
                        name,
                        result,
                        IntStream.range(0, takes.size())
                                .mapToObj(i -> Trees.cast(given.get(i), takes.get(i)))
                                .toList(),
                        body));
    }

    private static @Nullable UTF8String text(@Nullable String text) {
        return text == null ? null : UTF8String.fromString(text);
    }

    private static UTF8String character(int point) {
        if (Character.getType(point) == Character.SURROGATE) {
            throw new IllegalArgumentException(point + " is half of a character");
        }
        return UTF8String.fromString(Character.toString(point));
    }

    private static UTF8String capitalised(String text) {
        StringBuilder out = new StringBuilder();
        text.toLowerCase(Locale.ROOT)
                .codePoints()
                .forEach(point -> out.appendCodePoint(
                        out.isEmpty() || Character.isWhitespace(out.charAt(out.length() - 1))
                                ? Character.toTitleCase(point)
                                : point));
        return UTF8String.fromString(out.toString());
    }

    /** From a negative place, the search goes backwards, and what it finds ends there or before. */
    private static int place(String text, String part, int from, int occurrence) {
        int length = text.codePointCount(0, text.length());
        if (from == 0 || occurrence < 1 || part.isEmpty() || from > length || from < -length) {
            return 0;
        }
        String searched = from > 0 ? text : StringUtils.reverse(text);
        String wanted = from > 0 ? part : StringUtils.reverse(part);
        int at = searched.indexOf(wanted, searched.offsetByCodePoints(0, Math.abs(from) - 1));
        for (int found = 1; found < occurrence && at >= 0; found++) {
            at = searched.indexOf(wanted, at + 1);
        }
        return at < 0 ? 0 : 1 + text.codePointCount(0, from > 0 ? at : text.length() - at - part.length());
    }

    private static byte[] toBytes(String text, String encoding) {
        return switch (encoding.toLowerCase(Locale.ROOT)) {
            case "hex" -> HexFormat.of().parseHex(text.replaceFirst("^0[xX]", ""));
            case "base64" -> Base64.getDecoder().decode(text);
            case "utf8" -> text.getBytes(UTF_8);
            case "ascii" -> {
                if (!US_ASCII.newEncoder().canEncode(CharBuffer.wrap(text))) {
                    throw new IllegalArgumentException("the text is not ASCII");
                }
                yield text.getBytes(US_ASCII);
            }
            default -> throw unknown(encoding);
        };
    }

    private static String fromBytes(byte[] bytes, String encoding) {
        try {
            return switch (encoding.toLowerCase(Locale.ROOT)) {
                case "hex" -> HexFormat.of().withUpperCase().formatHex(bytes);
                case "base64" -> Base64.getEncoder().encodeToString(bytes);
                case "utf8" -> UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
                case "ascii" ->
                    US_ASCII.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
                default -> throw unknown(encoding);
            };
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("the bytes are not " + encoding, e);
        }
    }

    private static IllegalArgumentException unknown(String encoding) {
        return new IllegalArgumentException(encoding + " is none of hex, base64, utf8 and ascii");
    }

    private static ByteBuffer number(Object[] values, int size) {
        byte[] bytes = (byte[]) values[0];
        String order = values[1].toString().toUpperCase(Locale.ROOT);
        if (bytes.length != size || !order.matches("(BIG|LITTLE)_ENDIAN")) {
            throw new IllegalArgumentException("it takes " + size + " bytes, and BIG_ENDIAN or LITTLE_ENDIAN");
        }
        return ByteBuffer.wrap(bytes).order(order.startsWith("BIG") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    private static URI url(Object[] values) {
        return URI.create(values[0].toString());
    }

    private static @Nullable String parameter(URI url, String name) {
        return Stream.ofNullable(url.getRawQuery())
                .flatMap(query -> Stream.of(query.split("&", -1)))
                .map(pair -> pair.split("=", 2))
                .filter(pair ->
                        pair.length == 2 && URLDecoder.decode(pair[0], UTF_8).equals(name))
                .map(pair -> URLDecoder.decode(pair[1], UTF_8))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Integer port(URI url) {
        return url.getPort() < 0 ? null : url.getPort();
    }
}
