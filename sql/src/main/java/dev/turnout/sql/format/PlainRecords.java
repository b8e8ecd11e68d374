package dev.turnout.sql.format;

import dev.turnout.core.record.JsonTree;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads the columns of an ordinary Avro record in one pass, with no tree. It leaves all else to the tree, as {@link PlainObjects} does. */
record PlainRecords(List<Field> fields, int width) {
    private interface Reader {
        @Nullable
        Object read(BinaryDecoder in, TimeUnit unit) throws IOException;
    }

    /** @param place its column; -1 for none */
    private record Field(int place, Reader reader) {}

    /** Empty unless the schema is a record, and no envelope. */
    static Optional<PlainRecords> of(Schema schema, StructType columns) {
        if (schema.getType() != Schema.Type.RECORD) {
            return Optional.empty();
        }
        List<Field> fields = new ArrayList<>();
        for (Schema.Field field : schema.getFields()) {
            int[] places = IntStream.range(0, columns.size())
                    .filter(i -> columns.fieldNames()[i].equalsIgnoreCase(field.name()))
                    .toArray();
            if (PlainObjects.OF_ENVELOPES.contains(field.name())
                    || (places.length > 0 && fields.stream().anyMatch(known -> known.place == places[0]))) {
                return Optional.empty();
            }
            fields.add(
                    places.length > 0
                            ? new Field(places[0], reader(field.schema(), columns.fields()[places[0]].dataType()))
                            : new Field(-1, (in, unit) -> {
                                GenericDatumReader.skip(field.schema(), in);
                                return null;
                            }));
        }
        return Optional.of(new PlainRecords(fields, columns.size()));
    }

    private static Reader reader(Schema schema, DataType type) {
        if (schema.isUnion()) {
            Reader[] branches = schema.getTypes().stream()
                    .map(branch -> reader(branch, type))
                    .toArray(Reader[]::new);
            return (in, unit) -> branches[in.readIndex()].read(in, unit);
        }
        GenericDatumReader<Object> general = new GenericDatumReader<>(schema);
        return switch (schema.getType() + " " + Typed.kind(type)) {
            case "LONG long", "INT long" -> (in, unit) -> in.readLong();
            case "INT integer" -> (in, unit) -> in.readInt();
            case "DOUBLE double" -> (in, unit) -> in.readDouble();
            case "STRING string" -> (in, unit) -> UTF8String.fromString(in.readString());
            default ->
                schema.getType() == Schema.Type.NULL
                        ? (in, unit) -> null
                        : (in, unit) -> Typed.fromJson(
                                new JsonTree(AvroValues.json(general.read(null, in), schema), ""), type, unit);
        };
    }

    @Nullable
    Object @Nullable [] read(ByteBuffer payload, TimeUnit unit) {
        @Nullable Object[] values = new Object[width];
        BinaryDecoder in = Avro.decoder(payload);
        try {
            for (Field field : fields) {
                Object value = field.reader.read(in, unit);
                if (field.place >= 0) {
                    values[field.place] = value;
                }
            }
            return in.isEnd() ? values : null;
        } catch (IOException | RuntimeException | StackOverflowError e) {
            return null;
        }
    }
}
