package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.turnout.api.UnreadableException;
import dev.turnout.sql.parse.Types;
import dev.turnout.storage.control.Findings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The messages and enums of a Protobuf schema, and of those that it imports. Its options are left unread, so none needs defining. */
final class ProtoTypes {
    static final String TIMESTAMP = "google.protobuf.Timestamp";
    static final String DATE = "google.type.Date";
    static final String TIME = "google.type.TimeOfDay";
    static final String DECIMAL = "confluent.type.Decimal";

    /** The types that every registry knows without a reference. */
    private static final List<String> COMMON = List.of(
            "package google.type; message Date { int32 year = 1; int32 month = 2; int32 day = 3; } message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }",
            "package confluent.type; message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }");

    private static final Pattern MAP = Pattern.compile("map<\\s*(\\w+)\\s*,\\s*(\\S+?)\\s*>");

    /**
     * A message's fields by tag, or an enum's constants by number.
     *
     * @param nested its messages, as Confluent's wire format counts them
     */
    record Type(
            String name,
            Map<Integer, Field> fields,
            Map<Integer, String> constants,
            List<Type> nested,
            boolean isEntry) {
        boolean isWrapper() {
            return name.matches("google\\.protobuf\\.(Double|Float|U?Int\\d+|Bool|String|Bytes)Value");
        }
    }

    /**
     * @param scope where its type's name is looked up from
     * @param implicit whether a message that lacks it has its type's zero
     * @param options as they are written
     */
    record Field(String name, int tag, String type, String scope, boolean repeated, boolean implicit, String options) {}

    private final Map<String, Type> types = new HashMap<>();
    private final Set<String> imported = new HashSet<>();
    private final Map<String, String> references;
    private final List<Type> own;

    ProtoTypes(Findings.Schema schema) {
        references = schema.references();
        COMMON.forEach(text -> add("syntax = \"proto3\"; " + text));
        own = add(schema.text());
    }

    /** The messages at the top of the schema itself. */
    List<Type> own() {
        return own;
    }

    private List<Type> add(String text) {
        ProtoFileElement file = ProtoParser.Companion.parse(Location.get("schema"), text);
        Stream.concat(file.getImports().stream(), file.getPublicImports().stream())
                .filter(imported::add)
                .forEach(path -> Optional.ofNullable(references.get(path))
                        .or(() -> standard(path))
                        .ifPresent(this::add));
        return add(
                file.getTypes(),
                file.getPackageName() == null ? "" : file.getPackageName() + ".",
                file.getSyntax() == Syntax.PROTO_3);
    }

    /** The parser's jar has Google's own. */
    private static Optional<String> standard(String path) {
        try (InputStream in =
                path.matches("google/protobuf/\\w+\\.proto") ? Location.class.getResourceAsStream("/" + path) : null) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Type> add(List<TypeElement> elements, String prefix, boolean proto3) {
        List<Type> messages = new ArrayList<>();
        for (TypeElement element : elements) {
            String name = prefix + element.getName();
            Type type = new Type(
                    name,
                    new LinkedHashMap<>(),
                    new HashMap<>(),
                    add(element.getNestedTypes(), name + ".", proto3),
                    false);
            types.put(name, type);
            if (element instanceof MessageElement message) {
                message.getFields().forEach(field -> add(type, field, proto3 && field.getLabel() == null));
                message.getOneOfs().forEach(choice -> choice.getFields().forEach(field -> add(type, field, false)));
                messages.add(type);
            } else {
                ((EnumElement) element)
                        .getConstants()
                        .forEach(constant -> type.constants.putIfAbsent(constant.getTag(), constant.getName()));
            }
        }
        return messages;
    }

    private void add(Type message, FieldElement field, boolean implicit) {
        Matcher map = MAP.matcher(field.getType());
        String entry = message.name + ". " + field.getName();
        if (map.matches()) {
            types.put(
                    entry,
                    new Type(
                            entry,
                            new TreeMap<>(Map.of(
                                    1,
                                    new Field("key", 1, map.group(1), message.name, false, true, ""),
                                    2,
                                    new Field("value", 2, map.group(2), message.name, false, true, ""))),
                            Map.of(),
                            List.of(),
                            true));
        }
        message.fields.put(
                field.getTag(),
                new Field(
                        field.getName(),
                        field.getTag(),
                        map.matches() ? "." + entry : field.getType(),
                        message.name,
                        map.matches() || field.getLabel() == com.squareup.wire.schema.Field.Label.REPEATED,
                        implicit,
                        field.toSchema()));
    }

    /** A field's message or enum, from the innermost scope outwards; null for a scalar. */
    @Nullable
    Type of(Field field) {
        if (Protobuf.SCALARS.containsKey(field.type)) {
            return null;
        }
        for (String scope = field.type.startsWith(".") ? "" : field.scope + ".";
                ;
                scope = scope.substring(0, scope.lastIndexOf('.', scope.length() - 2) + 1)) {
            Type type = types.get(scope + StringUtils.removeStart(field.type, "."));
            if (type != null) {
                return type;
            }
            if (scope.isEmpty()) {
                throw new UnreadableException("its schema has no type " + field.type);
            }
        }
    }

    /** @param within the messages around it, one of which it may be again */
    DataType sqlType(Type message, List<String> within) {
        List<String> around =
                Stream.concat(within.stream(), Stream.of(message.name)).toList();
        return Connect.struct(message.fields.values().stream().map(field -> {
            Type type = of(field);
            DataType one = sqlType(field, type, around);
            return Map.entry(
                    field.name,
                    type != null && type.isEntry && one instanceof StructType entry
                            ? DataTypes.createMapType(entry.fields()[0].dataType(), entry.fields()[1].dataType())
                            : field.repeated ? DataTypes.createArrayType(one) : one);
        }));
    }

    private DataType sqlType(Field field, @Nullable Type type, List<String> within) {
        return switch (type == null ? field.type : type.name) {
            case "int32", "sint32", "sfixed32" -> DataTypes.IntegerType;
            case "int64", "sint64", "sfixed64", "uint32", "fixed32" -> DataTypes.LongType;
            case "uint64", "fixed64" -> DataTypes.createDecimalType(20, 0);
            case "float", "double" -> DataTypes.DoubleType;
            case "bool" -> DataTypes.BooleanType;
            case "bytes" -> DataTypes.BinaryType;
            case TIMESTAMP -> DataTypes.TimestampType;
            case DATE -> DataTypes.DateType;
            case TIME -> Types.TIME;
            case DECIMAL ->
                Connect.decimalType(
                        parameter(field, "precision", DecimalType.MAX_PRECISION()), parameter(field, "scale", 12));
            default ->
                type == null || !type.constants.isEmpty() || within.contains(type.name)
                        ? DataTypes.StringType
                        : type.isWrapper()
                                ? ((StructType) sqlType(type, within)).fields()[0].dataType()
                                : sqlType(type, within);
        };
    }

    /** One of those in Confluent's option {@code field_meta}, whose key and value come in either order. */
    private static int parameter(Field field, String name, int otherwise) {
        return Stream.of(field.options.split("\\{"))
                .map(part -> StringUtils.substringBefore(part, "}"))
                .filter(part -> part.contains("\"" + name + "\""))
                .flatMap(part -> Pattern.compile("\"(\\d{1,4})\"").matcher(part).results())
                .map(found -> Integer.valueOf(found.group(1)))
                .findFirst()
                .orElse(otherwise);
    }
}
