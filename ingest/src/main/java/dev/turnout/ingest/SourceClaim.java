package dev.turnout.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.turnout.api.Message;
import dev.turnout.api.Person;
import dev.turnout.api.Source;
import dev.turnout.api.UnreadableException;
import dev.turnout.api.Versions;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.record.Rejected;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives records to the sources of extensions.
 *
 * @param named whether the user has said that every record is the first source's
 */
public record SourceClaim(List<Source<?>> sources, boolean named) implements Claim {
    @Override
    public Optional<Item> of(byte[] json) {
        for (Source<?> source : sources) {
            Map.Entry<String, String> topic = source.topics().containsKey(source.name())
                    ? Map.entry(source.name(), source.topics().get(source.name()))
                    : new TreeMap<>(source.topics()).firstEntry();
            Envelope message =
                    new Envelope(topic.getKey(), topic.getValue(), 0, 0, 0, System.currentTimeMillis(), null, json);
            if (named || recognises(source, message)) {
                if (json.length > Message.MAX_BYTES) {
                    throw new UnreadableException("larger than the limit of 1 MiB");
                }
                return Optional.of(new Item.Routed(
                        new Outgoing(message.topic(), null, keyOf(source, message), json), message.source()));
            }
        }
        return Optional.empty();
    }

    /** Asks a source whether a message is its own. If the source throws, it is not. */
    private static boolean recognises(Source<?> source, Message message) {
        try {
            return source.recognises(message);
        } catch (RuntimeException | LinkageError e) {
            return false;
        }
    }

    /** The first identity in it, so that the versions of an entity keep their order. */
    private static <E> byte @Nullable [] keyOf(Source<E> source, Message message) {
        List<String> identities = new ArrayList<>();
        try {
            source.read(message, new Versions<>() {
                @Override
                public void add(String identity, E version) {
                    identities.add(requireNonNull(identity));
                }

                @Override
                public void add(String identity, E version, Person owner) {
                    add(identity, version);
                }

                @Override
                public void append(Object fact) {}

                @Override
                public void erase(Person person) {}

                @Override
                public void skip() {}
            });
        } catch (Throwable thrown) {
            throw new UnreadableException(Rejected.reason(thrown));
        }
        return identities.isEmpty() ? null : identities.get(0).getBytes(UTF_8);
    }
}
