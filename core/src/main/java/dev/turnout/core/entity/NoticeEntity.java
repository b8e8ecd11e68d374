package dev.turnout.core.entity;

import com.esotericsoftware.kryo.io.Output;

/** A count of records of one kind, such as skipped notices. They have no identity, so this is a plain sum. */
public final class NoticeEntity implements Entity {
    static final int TAG = 4;

    private final String kind;
    private long notices;

    public NoticeEntity(String kind, long notices) {
        this.kind = kind;
        this.notices = notices;
    }

    @Override
    public void absorb(Entity part) {
        notices += ((NoticeEntity) part).notices;
    }

    @Override
    public void describe(Facts out) {
        out.add(new Fact.Counted(kind, notices));
    }

    @Override
    public void write(Output out) {
        out.writeByte(TAG);
        out.writeString(kind);
        out.writeVarLong(notices, true);
    }
}
