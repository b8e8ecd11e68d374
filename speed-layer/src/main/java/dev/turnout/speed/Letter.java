package dev.turnout.speed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.flow.RowChange;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.storage.kafka.Headers;
import java.io.Serializable;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record on its way to an output topic.
 *
 * @param value null withdraws the row
 * @param rowTime null for the present
 */
record Letter(
        Address address, byte @Nullable [] value, @Nullable Long rowTime) implements Serializable {
    static Letter of(RowEncoder output, RowChange change) {
        RowEncoder.Place place = output.place(change.key());
        // Kafka has no timestamps before 1970.
        return new Letter(
                Address.of(output, change.last()),
                change.withdrawn() ? null : output.value(change.last()),
                place == null ? null : (Long) Math.max(0, place.rowTime()));
    }

    /** The versions of a row without a key must still keep their order, so they share a partition. */
    ProducerRecord<byte[], byte[]> record(String writer) {
        String key = address.key();
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(
                address.topic(),
                key == null ? (Integer) 0 : null,
                rowTime,
                key == null ? null : key.getBytes(ISO_8859_1),
                value);
        if (address.identity() != null) {
            record.headers().add(Headers.ROW, address.identity().getBytes(UTF_8));
        }
        record.headers().add(Headers.WRITER, writer.getBytes(UTF_8));
        return record;
    }
}
