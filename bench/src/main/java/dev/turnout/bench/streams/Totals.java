package dev.turnout.bench.streams;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.view.ViewRow;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** What events add up to. Positions are in billionths of a degree, so that subtracting one leaves no trace. */
record Totals(long events, long members, long guests, long rsvps, long located, long lat, long lon) {
    static final Totals NONE = new Totals(0, 0, 0, 0, 0, 0, 0);
    static final Serde<Totals> SERDE = Binary.serde(Totals::write, Totals::read);

    Totals plus(Totals other) {
        return plus(other, 1);
    }

    Totals minus(Totals other) {
        return plus(other, -1);
    }

    private Totals plus(Totals other, int sign) {
        return new Totals(
                events + sign * other.events,
                members + sign * other.members,
                guests + sign * other.guests,
                rsvps + sign * other.rsvps,
                located + sign * other.located,
                lat + sign * other.lat,
                lon + sign * other.lon);
    }

    Totals withoutPosition() {
        return new Totals(events, members, guests, rsvps, 0, 0, 0);
    }

    /** Null when no event is left. */
    @Nullable
    ViewRow row(String key, ObjectNode keyColumns) {
        if (located > 0) {
            keyColumns.put("lat", lat / 1e9 / located).put("lon", lon / 1e9 / located);
        }
        keyColumns
                .put("events", events)
                .put("number_rsvps", members)
                .put("guests_count", guests)
                .put("rsvps_count", rsvps);
        return events == 0 ? null : new ViewRow(key, rsvps, Json.write(keyColumns));
    }

    void write(Output out) {
        out.writeLongs(new long[] {events, members, guests, rsvps, located, lat, lon}, false);
    }

    static Totals read(Input in) {
        long[] sums = in.readLongs(7, false);
        return new Totals(sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6]);
    }
}
