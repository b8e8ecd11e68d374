package dev.turnout.builtin.meetup;

import dev.turnout.api.Codec;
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
        @Nullable Double venueLon,
        @Nullable String venueCountry,
        @Nullable String venueCity)
        implements Serializable {
    public static final Details NONE =
            new Details(null, null, null, null, null, null, null, null, null, null, null, null, null, null);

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
                first(venueLon, other.venueLon),
                first(venueCountry, other.venueCountry),
                first(venueCity, other.venueCity));
    }

    static <T> @Nullable T first(@Nullable T preferred, @Nullable T fallback) {
        return preferred != null ? preferred : fallback;
    }

    public void write(Codec.Out out) {
        out.text(name);
        out.text(groupUrlname);
        out.text(country);
        out.text(state);
        out.text(city);
        out.text(region);
        out.text(localizedLocation);
        out.real(lat);
        out.real(lon);
        out.text(venueName);
        out.real(venueLat);
        out.real(venueLon);
        out.text(venueCountry);
        out.text(venueCity);
    }

    public static Details read(Codec.In in) {
        return new Details(
                in.optionalText(),
                in.optionalText(),
                in.optionalText(),
                in.optionalText(),
                in.optionalText(),
                in.optionalText(),
                in.optionalText(),
                in.real(),
                in.real(),
                in.optionalText(),
                in.real(),
                in.real(),
                in.optionalText(),
                in.optionalText());
    }
}
