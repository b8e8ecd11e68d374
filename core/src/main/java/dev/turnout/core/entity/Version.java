package dev.turnout.core.entity;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.record.Arrival;
import java.time.Duration;

/** Orders the versions of a record: by their own time, and on a tie by arrival. */
record Version(long time, Arrival arrival) {
    boolean isAfter(Version other) {
        return time != other.time ? time > other.time : arrival.compareTo(other.arrival) > 0;
    }

    /** False for a time that lay in the future when the record arrived. Such a time moves no clock. */
    boolean vouchesFor(long claimed) {
        return claimed > 0
                && claimed <= arrival.timestamp() + Duration.ofMinutes(10).toMillis();
    }

    void write(Output out) {
        out.writeVarLong(time, true);
        out.writeVarLong(arrival.timestamp(), true);
        out.writeVarInt(arrival.partition(), true);
        out.writeVarLong(arrival.offset(), true);
    }

    static Version read(Input in) {
        return new Version(
                in.readVarLong(true), new Arrival(in.readVarLong(true), in.readVarInt(true), in.readVarLong(true)));
    }
}
