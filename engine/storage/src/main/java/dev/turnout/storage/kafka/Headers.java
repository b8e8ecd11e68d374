package dev.turnout.storage.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Header;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The headers that Turnout puts on what it writes. */
public final class Headers {
    /** On an output topic: the keyspace of the Turnout that wrote the record. */
    public static final String WRITER = "turnout-writer";

    /** On the topic of a stream view, whose keys repeat: which row the record is about. */
    public static final String ROW = "turnout-row";

    /** On an output topic that Turnout also reads: the record was written again for an erasure, and is nothing new. */
    public static final String COPY = "turnout-copy";

    /** On what {@code ingest} sends: its run, and the record's number in it. {@code INSERT} leaves it empty. */
    public static final String SENT = "turnout-sent";

    private Headers() {}

    public static @Nullable String text(ConsumerRecord<?, ?> record, String name) {
        var header = record.headers().lastHeader(name);
        return header == null || header.value() == null ? null : new String(header.value(), UTF_8);
    }

    /** A record as a message, with the headers that other programs gave it. */
    public static Envelope envelope(String source, int epoch, ConsumerRecord<byte[], byte[]> record) {
        List<Header> headers = List.of();
        for (var header : record.headers()) {
            if (!header.key().startsWith(Header.OWN)) {
                headers = headers.isEmpty() ? new ArrayList<>() : headers;
                headers.add(new Header(header.key(), header.value()));
            }
        }
        return new Envelope(
                source,
                record.topic(),
                epoch,
                record.partition(),
                record.offset(),
                record.timestamp(),
                record.key(),
                record.value(),
                headers);
    }
}
