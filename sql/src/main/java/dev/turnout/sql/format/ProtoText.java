package dev.turnout.sql.format;

import static java.util.stream.Collectors.joining;

import dev.turnout.api.UnreadableException;
import dev.turnout.storage.control.Findings;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** The Protobuf schema of some columns. Fields are numbered in order, and times and decimals have the types that Confluent gives them. */
final class ProtoText {
    private final Set<String> imports = new TreeSet<>();
    private final boolean optional;

    private ProtoText(boolean optional) {
        this.optional = optional;
    }

    /** @param optional whether a field that is left out is NULL, and not its type's zero */
    static Findings.Schema of(StructType columns, String name, boolean optional) {
        ProtoText text = new ProtoText(optional);
        String message = text.message(name, columns);
        return new Findings.Schema(
                "PROTOBUF",
                "syntax = \"proto3\";\n"
                        + text.imports.stream()
                                .map(path -> "import \"" + path + ".proto\";\n")
                                .collect(joining()) + message,
                Map.of());
    }

    private String message(String name, StructType struct) {
        StringBuilder body = new StringBuilder("message " + name + " {\n");
        for (int i = 0; i < struct.size(); i++) {
            DataType type = struct.fields()[i].dataType();
            String nested = "Nested" + (i + 1);
            String declared = type instanceof ArrayType list
                    ? "repeated " + one(list.elementType(), nested, body)
                    : type instanceof MapType map
                            ? "map<" + (map.keyType() instanceof IntegralType ? "int64" : "string") + ", "
                                    + one(map.valueType(), nested, body) + ">"
                            : (optional ? "optional " : "") + one(type, nested, body);
            body.append("  ")
                    .append(declared)
                    .append(' ')
                    .append(AvroValues.name(struct.fieldNames()[i]))
                    .append(" = ")
                    .append(i + 1)
                    .append(options(type))
                    .append(";\n");
        }
        return body.append("}\n").toString();
    }

    private String options(DataType type) {
        if (!(type instanceof DecimalType decimal)) {
            return "";
        }
        imports.add("confluent/meta");
        return " [(confluent.field_meta) = {params: [{key: \"precision\", value: \"%d\"}, {key: \"scale\", value: \"%d\"}]}]"
                .formatted(decimal.precision(), decimal.scale());
    }

    private String one(DataType type, String nested, StringBuilder around) {
        return switch (Typed.kind(type)) {
            case "struct" -> {
                around.append(message(nested, (StructType) type));
                yield nested;
            }
            case "array", "map" ->
                throw new UnreadableException(
                        "Protobuf has no array or map directly inside another: put a struct between them");
            case "byte", "short", "integer" -> "int32";
            case "long" -> "int64";
            case "float", "double" -> "double";
            case "boolean" -> "bool";
            case "binary" -> "bytes";
            case "timestamp" -> imported("google/protobuf/timestamp", ProtoTypes.TIMESTAMP);
            case "date" -> imported("google/type/date", ProtoTypes.DATE);
            case "time" -> imported("google/type/timeofday", ProtoTypes.TIME);
            case "decimal" -> imported("confluent/type/decimal", ProtoTypes.DECIMAL);
            default -> "string";
        };
    }

    private String imported(String path, String type) {
        imports.add(path);
        return type;
    }
}
