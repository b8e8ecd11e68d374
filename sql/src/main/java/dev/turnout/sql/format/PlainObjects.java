package dev.turnout.sql.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.record.JsonTree;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Reads the columns of an ordinary JSON object in one pass over its tokens. It leaves all else to the tree, which also
 * says why a message is a reject.
 */
final class PlainObjects {
    private static final int UNDECLARED = -1;
    private static final int UNUSUAL = -2;
    private static final int MOST_NAMES = 1000;

    /** Each envelope has one of these: Connect's, Debezium's whole and flattened, and Canal's or Maxwell's. */
    static final Set<String> OF_ENVELOPES = Set.of("schema", "op", "__deleted", "database");

    private final StructField[] columns;
    private final Map<String, Field> fields = new ConcurrentHashMap<>();
    private final Field start = new Field("", UNDECLARED);

    /** A name as messages spell it. Most have their fields in one order, and the parser matches an expected name faster. */
    private static final class Field {
        final SerializedString name;
        final int place;
        volatile Field next = this;

        Field(String name, int place) {
            this.name = new SerializedString(name);
            this.place = place;
        }
    }

    PlainObjects(StructType columns) {
        this.columns = columns.fields();
    }

    /** Null for an envelope, a field that comes twice or has another type, and anything that is not an object. */
    @Nullable
    Object @Nullable [] read(byte[] bytes, TimeUnit unit) {
        @Nullable Object[] values = new Object[columns.length];
        boolean[] seen = new boolean[columns.length];
        try (JsonParser json = JsonTree.tokens(bytes)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                return null;
            }
            for (Field field = after(start, json); field != null; field = after(field, json)) {
                int place = field.place;
                JsonToken token = json.nextToken();
                if (place == UNDECLARED) {
                    json.skipChildren();
                } else if (place == UNUSUAL || seen[place]) {
                    return null;
                } else {
                    seen[place] = true;
                    values[place] = value(json, token, columns[place].dataType(), unit);
                }
            }
            return json.nextToken() == null ? values : null;
        } catch (IOException | IllegalArgumentException | UnreadableException e) {
            return null;
        }
    }

    private static @Nullable Object value(JsonParser json, JsonToken token, DataType type, TimeUnit unit)
            throws IOException {
        if (token == JsonToken.VALUE_NUMBER_INT && type instanceof LongType) {
            return json.getLongValue();
        }
        if (token == JsonToken.VALUE_NUMBER_INT && type instanceof IntegerType) {
            return json.getIntValue();
        }
        return token == JsonToken.VALUE_NULL ? null : Typed.fromJson(JsonTree.at(json), type, unit);
    }

    /** Null at the end of the object. */
    private @Nullable Field after(Field last, JsonParser json) throws IOException {
        Field expected = last.next;
        if (json.nextFieldName(expected.name)) {
            return expected;
        }
        if (!json.hasToken(JsonToken.FIELD_NAME)) {
            return null;
        }
        Field found = fieldOf(json.currentName());
        if (fields.size() < MOST_NAMES) {
            last.next = found;
        }
        return found;
    }

    private Field fieldOf(String name) {
        Field known = fields.get(name);
        if (known != null) {
            return known;
        }
        int[] matches = IntStream.range(0, columns.length)
                .filter(i -> columns[i].name().equalsIgnoreCase(name))
                .toArray();
        int place = OF_ENVELOPES.contains(name) || matches.length > 1
                ? UNUSUAL
                : matches.length == 0 ? UNDECLARED : matches[0];
        Field field = new Field(name, place);
        if (fields.size() < MOST_NAMES) {
            fields.put(name, field);
        }
        return field;
    }
}
