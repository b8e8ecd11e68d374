package dev.turnout.bench.nexmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.bench.MockService;
import dev.turnout.core.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.reflect.ReflectData;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The same events in Confluent's Avro, on topics of their own, with a mock registry that holds their schemas. */
final class AvroTwin implements AutoCloseable {
    static final String SUFFIX = "_avro";

    /** In the order of {@link Auctions#TOPICS}. A schema's id is its index. */
    private final List<Schema> schemas = Stream.of(Auctions.Person.class, Auctions.Auction.class, Auctions.Bid.class)
            .map(ReflectData.get()::getSchema)
            .toList();

    private final MockService registry = new MockService(call -> {
        boolean known = call.target().matches("/schemas/ids/\\d");
        call.reply(
                known ? 200 : 404,
                "",
                known
                        ? Json.write(Map.of(
                                "schema",
                                schemas.get(Integer.parseInt(call.target().replaceFirst(".*/", "")))
                                        .toString()))
                        : "{\"error_code\":40401}");
    });

    String url() {
        return registry.url("http");
    }

    /** A script over the twin topics. Views still write JSON, so that only the reading differs. */
    static String declared(String declarations, String views) {
        return declarations.replace("', VALUE_FORMAT = 'JSON'", SUFFIX + "', VALUE_FORMAT = 'AVRO'")
                + views.replaceAll(
                        "(CREATE \\w+ (\\w+)) AS",
                        "$1 WITH (KAFKA_TOPIC = '$2" + SUFFIX + "', VALUE_FORMAT = 'JSON') AS");
    }

    ProducerRecord<byte[], byte[]> of(ProducerRecord<byte[], byte[]> json) {
        int id = Auctions.TOPICS.indexOf(json.topic());
        GenericRecord record = new GenericData.Record(schemas.get(id));
        Json.object(new String(json.value(), UTF_8))
                .properties()
                .forEach(field -> record.put(
                        field.getKey(),
                        field.getValue().isTextual()
                                ? field.getValue().asText()
                                : field.getValue().numberValue()));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(ByteBuffer.allocate(5).putInt(1, id).array());
        try {
            BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
            new GenericDatumWriter<GenericRecord>(record.getSchema()).write(record, encoder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ProducerRecord<>(json.topic() + SUFFIX, json.key(), bytes.toByteArray());
    }

    @Override
    public void close() {
        registry.close();
    }
}
