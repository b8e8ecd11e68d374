package dev.turnout.core.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.Wire;
import java.io.Serializable;
import java.util.Comparator;

/** A row as it is served: its key, its ranking measure and all its columns as a JSON object. */
public record ViewRow(String key, long rank, String json) implements Serializable {
    /** By ranking measure, descending, then by key, ascending by code point. */
    public static final Comparator<ViewRow> ORDER = (left, right) ->
            left.rank != right.rank ? Long.compare(right.rank, left.rank) : compareKeys(left.key, right.key);

    /** {@link String#compareTo} goes by UTF-16 unit, which puts an emoji before U+FFFD. */
    public static int compareKeys(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return left.length() - right.length();
    }

    public ObjectNode columns() {
        return Json.object(json);
    }

    public void write(Output out) {
        Wire.writeBytes(out, key.getBytes(UTF_8));
        out.writeVarLong(rank, false);
        Wire.writeBytes(out, json.getBytes(UTF_8));
    }

    public static ViewRow read(Input in) {
        return new ViewRow(
                new String(Wire.readBytes(in), UTF_8), in.readVarLong(false), new String(Wire.readBytes(in), UTF_8));
    }
}
