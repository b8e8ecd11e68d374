package dev.turnout.core.record;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Wire;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** An event's descriptive columns, as far as one record tells them. */
public record Details(
        @Nullable String name,
        @Nullable String groupUrlname,
        @Nullable String country,
        @Nullable String state,
        @Nullable String city,
        @Nullable String region,
        @Nullable String localizedLocation,
        @Nullable Double lat,
        @Nullable Double lon,
        @Nullable String venueName,
        @Nullable Double venueLat,
        @Nullable Double venueLon)
        implements Serializable {
    public static final Details NONE =
            new Details(null, null, null, null, null, null, null, null, null, null, null, null);

    /** Each column from here, or where this lacks it, from {@code other}. */
    public Details orElse(Details other) {
        return new Details(
                first(name, other.name),
                first(groupUrlname, other.groupUrlname),
                first(country, other.country),
                first(state, other.state),
                first(city, other.city),
                first(region, other.region),
                first(localizedLocation, other.localizedLocation),
                first(lat, other.lat),
                first(lon, other.lon),
                first(venueName, other.venueName),
                first(venueLat, other.venueLat),
                first(venueLon, other.venueLon));
    }

    private static <T> @Nullable T first(@Nullable T preferred, @Nullable T fallback) {
        return preferred != null ? preferred : fallback;
    }

    public void write(Output out) {
        out.writeString(name);
        out.writeString(groupUrlname);
        out.writeString(country);
        out.writeString(state);
        out.writeString(city);
        out.writeString(region);
        out.writeString(localizedLocation);
        Wire.writeOptional(out, lat, out::writeDouble);
        Wire.writeOptional(out, lon, out::writeDouble);
        out.writeString(venueName);
        Wire.writeOptional(out, venueLat, out::writeDouble);
        Wire.writeOptional(out, venueLon, out::writeDouble);
    }

    public static Details read(Input in) {
        return new Details(
                in.readString(),
                in.readString(),
                in.readString(),
                in.readString(),
                in.readString(),
                in.readString(),
                in.readString(),
                Wire.readOptional(in, in::readDouble),
                Wire.readOptional(in, in::readDouble),
                in.readString(),
                Wire.readOptional(in, in::readDouble),
                Wire.readOptional(in, in::readDouble));
    }
}
