package dev.turnout.core.entity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Digest;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Labels;
import dev.turnout.core.record.Reject;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A reject. The same bytes from the same origin are one reject, however often they are ingested. */
public final class RejectEntity implements Entity {
    static final int TAG = 3;

    /** Beyond this much, the record is whole in the master dataset only. */
    private static final int LISTED_BYTES = 64 * 1024;

    private Fact.Rejected rejected;

    public RejectEntity(Reject reject, Envelope envelope) {
        byte[] record = requireNonNullElse(envelope.value(), new byte[0]);
        rejected = new Fact.Rejected(
                Digest.hex(reject.origin() + Digest.hex(record)),
                new Reject(Labels.shortened(reject.origin(), 1024), Labels.shortened(reject.reason(), 1024)),
                envelope.position(),
                envelope.timestamp(),
                record.length,
                new String(record, 0, Math.min(record.length, LISTED_BYTES), UTF_8));
    }

    private RejectEntity(Fact.Rejected rejected) {
        this.rejected = rejected;
    }

    public String id() {
        return rejected.id();
    }

    @Override
    public void absorb(Entity part) {
        rejected = Collections.min(
                List.of(rejected, ((RejectEntity) part).rejected),
                Comparator.comparingLong(Fact.Rejected::timestamp).thenComparing(Fact.Rejected::position));
    }

    @Override
    public void describe(Facts out) {
        out.add(rejected);
    }

    @Override
    public void write(Output out) {
        out.writeByte(TAG);
        out.writeString(rejected.id());
        out.writeString(rejected.reject().origin());
        out.writeString(rejected.reject().reason());
        out.writeString(rejected.position());
        out.writeVarLong(rejected.timestamp(), true);
        out.writeVarInt(rejected.size(), true);
        out.writeString(rejected.record());
    }

    static RejectEntity read(Input in) {
        return new RejectEntity(new Fact.Rejected(
                in.readString(),
                new Reject(in.readString(), in.readString()),
                in.readString(),
                in.readVarLong(true),
                in.readVarInt(true),
                in.readString()));
    }
}
