package dev.turnout.speed;

import dev.turnout.core.view.RowEncoder;
import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.kafka.Headers;
import dev.turnout.storage.kafka.Offsets;
import java.io.Serializable;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * An output topic that is ours to write.
 *
 * @param from the records before this point are about to be deleted, and count for nothing
 * @param copying whether what is written now repeats what the topic had before that point, and is read by Turnout
 * @param oldest the earliest ROWTIME that its retention still keeps
 */
record Destination(RowEncoder encoder, TopicLedger.Title title, Offsets from, boolean copying, long oldest)
        implements Serializable {
    String topic() {
        return encoder.topic();
    }

    Destination after(Offsets point, boolean copies) {
        return new Destination(encoder, title, point, copies, oldest);
    }

    ProducerRecord<byte[], byte[]> record(Letter letter) {
        ProducerRecord<byte[], byte[]> record = letter.record(title.writer());
        if (copying || encoder.sharesTopic()) {
            record.headers().add(Headers.COPY, new byte[] {'1'});
        }
        return record;
    }
}
