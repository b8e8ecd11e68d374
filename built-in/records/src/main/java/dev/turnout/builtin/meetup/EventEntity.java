package dev.turnout.builtin.meetup;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.api.Arrival;
import dev.turnout.api.Codec;
import dev.turnout.api.TunedSource;
import dev.turnout.api.facts.Event;
import dev.turnout.api.facts.EventKeywords;
import dev.turnout.api.facts.Place;
import dev.turnout.api.facts.Rsvp;
import dev.turnout.api.facts.RsvpDay;
import dev.turnout.builtin.Parsed;
import dev.turnout.builtin.RecordKind;
import dev.turnout.builtin.Version;
import dev.turnout.builtin.meetup.EventParts.Current;
import dev.turnout.builtin.meetup.EventParts.Keywords;
import dev.turnout.builtin.meetup.EventParts.Newest;
import dev.turnout.builtin.meetup.EventParts.Start;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** An event and its RSVPs. Being one entity, they need no join, and either may arrive first. */
final class EventEntity {

    private static final String RSVPS = RecordKind.RSVPS.label();
    private static final String EVENTS = RecordKind.EVENTS.label();

    private final String id;
    private final Answers answers = new Answers();
    private @Nullable Start start;
    private @Nullable Current current;
    private @Nullable Newest newest;
    private @Nullable Keywords keywords;

    private EventEntity(String id) {
        this.id = id;
    }

    public static EventEntity of(Parsed.Rsvp rsvp, Arrival arrival) {
        Version version = new Version(rsvp.mtime(), arrival);
        EventEntity entity = new EventEntity(rsvp.eventId());
        entity.newest = new Newest(version, rsvp.eventTime(), rsvp.details(), rsvp.topics());
        entity.answers.add(rsvp.memberId(), new Answers.Answer(version, rsvp.response(), rsvp.guests()));
        return entity;
    }

    public static EventEntity of(Parsed.Event event, Arrival arrival) {
        Version version = new Version(event.updated(), arrival);
        EventEntity entity = new EventEntity(event.id());
        entity.start = new Start(version, event.created(), event.waitlistCount(), event.yesRsvpCount());
        entity.current = new Current(
                version,
                event.created(),
                event.time(),
                event.cancelled(),
                event.details(),
                event.category(),
                event.topics(),
                DigestUtils.sha256Hex(requireNonNullElse(event.details().name(), "") + '\0' + event.description()),
                event.description());
        return entity;
    }

    void absorb(EventEntity other) {
        if (other.start != null && (start == null || start.version().isAfter(other.start.version()))) {
            start = other.start;
        }
        if (other.current != null && (current == null || other.current.version().isAfter(current.version()))) {
            current = other.current;
        }
        if (other.newest != null && (newest == null || other.newest.version().isAfter(newest.version()))) {
            newest = other.newest;
        }
        if (keywords == null) {
            keywords = other.keywords;
        }
        answers.absorb(other.answers);
    }

    /** Extracts the keywords unless they are known for this very text or there is no extractor, then lets go of the text. */
    public void finishText(@Nullable KeywordExtractor extractor) {
        if (current == null) {
            return;
        }
        if (extractor != null
                && !current.cancelled()
                && (keywords == null || !keywords.textDigest().equals(current.textDigest()))) {
            keywords = new Keywords(
                    current.textDigest(),
                    extractor.keywords(requireNonNullElse(current.details().name(), ""), current.description()));
        }
        current = current.withoutDescription();
    }

    /** A part that holds the keywords alone. Absorbed in the next batch run, it saves extracting them again. */
    public Optional<EventEntity> keywordsOnly() {
        EventEntity part = new EventEntity(id);
        part.keywords = keywords;
        return keywords == null || current == null ? Optional.empty() : Optional.of(part);
    }

    /** @param withRsvps whether some view reads the members' answers one by one */
    void describe(Consumer<Object> out, boolean withRsvps) {
        if (current != null && current.cancelled()) {
            return;
        }
        Details details = (current == null ? Details.NONE : current.details())
                .orElse(newest == null ? Details.NONE : newest.details());
        String country = requireNonNullElse(Details.first(details.country(), details.venueCountry()), "ZZ");
        String state = country.equals("US") || country.equals("CA") ? requireNonNullElse(details.state(), "") : "";
        List<String> topics = newest != null && !newest.topics().isEmpty()
                ? newest.topics()
                : current == null ? List.of() : current.topics();
        Place place = new Place(
                country,
                state,
                Details.first(details.city(), details.venueCity()),
                details.region(),
                details.localizedLocation(),
                details.lat(),
                details.lon(),
                details.venueName(),
                details.venueLat(),
                details.venueLon());
        long members = 0;
        for (Answers.Day day : answers.days().values()) {
            members += day.members();
        }
        if (start != null || members > 0) {
            out.accept(new Event(
                    id,
                    details.name(),
                    details.groupUrlname(),
                    place,
                    topics,
                    start == null ? 0 : start.waitlistCount(),
                    start == null ? 0 : start.yesRsvpCount(),
                    members,
                    answers.guests()));
        }
        answers.days()
                .forEach((number, day) -> out.accept(
                        new RsvpDay(id, country, topics, number * Answers.DAY, day.credible() > 0, day.members())));
        if (start != null && current != null && keywords != null) {
            // Meetup's event stream has no creation time. The earliest record's own time is the nearest thing.
            long created = current.created() > 0
                    ? current.created()
                    : start.created() > 0 ? start.created() : start.version().time();
            out.accept(new EventKeywords(
                    id,
                    country,
                    Optional.ofNullable(current.category()),
                    topics,
                    keywords.words(),
                    created,
                    current.version().vouchesFor(created)));
        }
        if (withRsvps) {
            answers.forEach((member, answer) -> out.accept(new Rsvp(
                    id,
                    member,
                    answer.response(),
                    answer.guests(),
                    answer.version().time(),
                    answer.isCredible(),
                    place,
                    topics)));
        }
    }

    void date(TunedSource.Dates out) {
        long takesPlace = current != null && current.time() > 0 ? current.time() : newest == null ? 0 : newest.time();
        out.warmUntil(newest != null ? RSVPS : EVENTS, takesPlace);
        if (newest != null) {
            out.warmUntil(RSVPS, newest.version().time());
            if (newest.version().vouchesFor(newest.version().time())) {
                out.advance(RSVPS, newest.version().time());
            }
        }
        if (current != null) {
            out.warmUntil(EVENTS, Math.max(touched(current), takesPlace) > 0 ? touched(current) : Long.MAX_VALUE);
            if (current.version().vouchesFor(touched(current))) {
                out.advance(EVENTS, touched(current));
            }
        }
    }

    private static long touched(Current current) {
        return Math.max(current.version().time(), current.created());
    }

    void write(Codec.Out out) {
        out.text(id);
        write(out, start, Start::write);
        write(out, current, Current::write);
        write(out, newest, Newest::write);
        write(out, keywords, Keywords::write);
        answers.write(out);
    }

    private static <T> void write(Codec.Out out, @Nullable T part, BiConsumer<T, Codec.Out> writer) {
        out.flag(part != null);
        if (part != null) {
            writer.accept(part, out);
        }
    }

    static EventEntity read(Codec.In in) {
        EventEntity entity = new EventEntity(in.text());
        entity.start = in.flag() ? Start.read(in) : null;
        entity.current = in.flag() ? Current.read(in) : null;
        entity.newest = in.flag() ? Newest.read(in) : null;
        entity.keywords = in.flag() ? Keywords.read(in) : null;
        entity.answers.read(in);
        return entity;
    }
}
