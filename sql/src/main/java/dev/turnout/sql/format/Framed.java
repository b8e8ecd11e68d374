package dev.turnout.sql.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.Envelope;
import dev.turnout.storage.control.Findings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One side of a topic in a format that has schemas: in Confluent's wire format with a registry, else bare, in the declared schema. */
final class Framed {
    private static final int GUID_BYTES = 16;

    private final Serde.Kind kind;
    private final DataType type;
    private final String subject;
    private final String header;
    private final @Nullable SchemaRegistry registry;
    private final Findings findings;
    private final Map<Findings.Schema, Parsed> parsed = new ConcurrentHashMap<>();
    private final Map<Boolean, Findings.Schema> declared = new ConcurrentHashMap<>();
    private volatile @Nullable Recent recent;

    private record Parsed(Schematic schema, BiFunction<ByteBuffer, TimeUnit, @Nullable Object @Nullable []> plain) {}

    /** The one schema of the last message's id, which holds for a moment. */
    private record Recent(Object id, Parsed parsed, long until) {}

    Framed(Serde.Kind kind, DataType type, String subject, @Nullable SchemaRegistry registry, Findings findings) {
        this.kind = kind;
        this.type = type;
        this.subject = subject;
        this.registry = kind == Serde.Kind.PROTOBUF_NOSR ? null : registry;
        this.findings = findings;
        header = "__" + subject.substring(subject.lastIndexOf('-') + 1) + "_schema_id";
    }

    private Parsed parsed(Findings.Schema schema) {
        return parsed.computeIfAbsent(schema, same -> {
            Schematic schematic = Schematic.of(schema);
            return new Parsed(
                    schematic,
                    type instanceof StructType columns ? schematic.plainReader(columns) : (payload, unit) -> null);
        });
    }

    /** @param bare whether it is for messages that name none */
    private Findings.Schema declared(boolean bare) {
        String name = subject.endsWith("-key") ? "Key" : "Value";
        return declared.computeIfAbsent(bare, same -> switch (kind) {
            case AVRO -> Avro.schemaOf(type, name, bare);
            case JSON_SR -> JsonSchema.of(type);
            default -> ProtoText.of((StructType) type, name, !bare);
        });
    }

    /** In the subject's own schema, if that holds the value whole. */
    byte[] encode(JsonNode value) throws IOException {
        if (registry == null) {
            return parsed(declared(true)).schema.write(value);
        }
        Findings.Schema ours = declared(value.isNull());
        Optional<SchemaRegistry.Known> theirs =
                registry.latest(subject).filter(known -> known.schema().type().equals(ours.type()));
        String misfit = "";
        try {
            if (theirs.isPresent()) {
                return frame(theirs.get().id(), theirs.get().schema(), value);
            }
        } catch (UnreadableException e) {
            misfit = "the schema of the subject " + subject + " does not fit (" + e.reason() + "), and ";
        }
        try {
            return frame(registry.register(subject, ours), ours, value);
        } catch (TurnoutException e) {
            throw new TurnoutException(misfit + e.getMessage(), e);
        }
    }

    private byte[] frame(int id, Findings.Schema schema, JsonNode value) throws IOException {
        Schematic writer = parsed(schema).schema;
        byte[] selector = writer.selector();
        byte[] payload = writer.write(value);
        return ByteBuffer.allocate(1 + Integer.BYTES + selector.length + payload.length)
                .put((byte) 0)
                .putInt(id)
                .put(selector)
                .put(payload)
                .array();
    }

    /** A header may hold what would otherwise come before the payload. */
    private ByteBuffer framed(byte[] bytes, Envelope message) {
        byte[] named = message.header(header);
        return ByteBuffer.wrap(named == null ? bytes : ArrayUtils.addAll(named, bytes));
    }

    /** Reads a schema's number or its GUID; null if neither is there. */
    private static @Nullable Object id(ByteBuffer framed) {
        int magic = framed.hasRemaining() ? framed.get() : -1;
        return magic == 0 && framed.remaining() >= Integer.BYTES
                ? (Object) framed.getInt()
                : magic == 1 && framed.remaining() >= GUID_BYTES ? new UUID(framed.getLong(), framed.getLong()) : null;
    }

    Optional<String> schemaId(byte[] bytes, Envelope message) {
        return Optional.ofNullable(id(framed(bytes, message))).map(Object::toString);
    }

    /** Reads in the writer's own schema; fields are then matched by name. */
    JsonNode decode(byte[] bytes, Envelope message) throws IOException {
        ByteBuffer framed = framed(bytes, message);
        Object id = id(framed);
        if (isBare(id, message)) {
            return read(parsed(declared(true)), ByteBuffer.wrap(bytes), false);
        }
        if (id == null) {
            throw new UnreadableException("not in the schema registry's wire format");
        }
        List<Parsed> schemas = schemas(id, message);
        Set<JsonNode> values = new HashSet<>();
        for (int i = 0; i < schemas.size(); i++) {
            try {
                values.add(read(schemas.get(i), framed.duplicate(), true));
            } catch (IOException | UnreadableException e) {
                if (values.isEmpty() && i == schemas.size() - 1) {
                    throw e;
                }
            }
        }
        if (values.size() > 1) {
            throw new UnreadableException("the schema registry was reset about when it was written, and either schema "
                    + id + " would read it: send it again");
        }
        return values.iterator().next();
    }

    /** The columns of an ordinary record; else null. */
    @Nullable
    Object @Nullable [] decodePlain(byte[] bytes, TimeUnit unit, Envelope message) {
        ByteBuffer framed = framed(bytes, message);
        Object id = id(framed);
        if (isBare(id, message)) {
            return parsed(declared(true)).plain.apply(ByteBuffer.wrap(bytes), unit);
        }
        List<Parsed> schemas = id == null ? List.of() : schemas(id, message);
        return schemas.size() == 1 ? schemas.get(0).plain.apply(framed, unit) : null;
    }

    /** What was written with a registry stays readable without one. */
    private boolean isBare(@Nullable Object id, Envelope message) {
        return registry == null
                && (id == null
                        || findings.schemas.isEmpty()
                        || !findings.schemas.containsKey(message.topic() + " " + id));
    }

    private static JsonNode read(Parsed parsed, ByteBuffer bytes, boolean selects) throws IOException {
        try {
            return (selects ? parsed.schema.select(bytes) : parsed.schema).read(bytes);
        } catch (UnreadableException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            throw new IOException(e);
        }
    }

    /** What an id may have meant when a message was written: one schema, unless the registry was reset about then. */
    private List<Parsed> schemas(Object id, Envelope message) {
        Recent last = recent;
        if (last != null && last.id.equals(id) && System.nanoTime() < last.until) {
            return List.of(last.parsed);
        }
        List<Findings.Kept> kept = findings.schemas.getOrDefault(message.topic() + " " + id, List.of());
        Optional<Findings.Schema> present =
                registry == null ? Optional.empty() : registry.current(id.toString(), !kept.isEmpty());
        if (!kept.isEmpty()
                && present.isPresent()
                && !present.get().equals(kept.get(kept.size() - 1).schema())) {
            throw new TurnoutException("the schema registry has been reset: its schema " + id
                    + " is another than it was, and a batch run is about to tell the messages of the two apart");
        }
        if (kept.size() > 1) {
            return IntStream.range(0, kept.size())
                    .filter(i -> !kept.get(i).from().isAfter(message)
                            && (i == kept.size() - 1 || kept.get(i + 1).to().isAfter(message)))
                    .mapToObj(i -> parsed(kept.get(i).schema()))
                    .toList();
        }
        Parsed only = parsed(
                kept.isEmpty()
                        ? present.orElseThrow(() -> new UnreadableException("the schema registry has no schema " + id))
                        : kept.get(0).schema());
        recent = new Recent(id, only, System.nanoTime() + SchemaRegistry.FRESH.toNanos() / 10);
        return List.of(only);
    }
}
