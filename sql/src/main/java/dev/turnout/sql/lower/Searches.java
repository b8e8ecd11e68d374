package dev.turnout.sql.lower;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.Secret;
import dev.turnout.sql.format.SchemaRegistry;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Findings;
import dev.turnout.storage.control.Search;
import dev.turnout.storage.kafka.Cut;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is looked for in the history of a catalogue's topics: the schemas that messages name, and then truncates. */
public final class Searches {
    private Searches() {}

    public static List<Search> of(Catalogue catalogue, Secret registry) {
        List<Declared> all = new Relations(catalogue, registry).allDeclared();
        return List.of(
                new Schemas(
                        byTopic(
                                all,
                                declared -> registry.isSet()
                                        && (declared.key().namesSchemas()
                                                || declared.value().namesSchemas())),
                        registry,
                        catalogue.findings),
                new Truncations(
                        byTopic(all, declared -> declared.table() && declared.dialect() == Dialect.KSQL),
                        catalogue.findings));
    }

    private static Map<String, List<Declared>> byTopic(List<Declared> all, Predicate<Declared> wanted) {
        return all.stream().filter(wanted).collect(Collectors.groupingBy(Declared::topic));
    }

    /** What is found depends on the formats alone. */
    private static Map<String, String> keys(String what, Map<String, List<Declared>> topics) {
        return topics.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        topic -> what + " " + topic.getKey() + " "
                                + topic.getValue().stream()
                                        .map(declared -> declared.key().format().kind() + "/"
                                                + declared.value().format().kind())
                                        .sorted()
                                        .distinct()
                                        .collect(joining(" "))));
    }

    private record Schemas(Map<String, List<Declared>> readers, Secret registry, Findings findings) implements Search {
        @Override
        public Map<String, String> topics() {
            return keys("schemas", readers);
        }

        @Override
        public List<String> leads(Envelope message) {
            return readers.getOrDefault(message.topic(), List.of()).stream()
                    .flatMap(declared -> Stream.concat(
                            declared.key().schemaId(message.key(), message).stream(),
                            declared.value().schemaId(message.value(), message).stream()))
                    .toList();
        }

        /** Those that are kept are asked for again, so that a registry that was reset is noticed. */
        @Override
        public void follow(String topic, Set<String> leads, Cut from, Cut to) {
            Set<String> ids = new TreeSet<>(leads);
            findings.schemas.keySet().stream()
                    .filter(key -> key.startsWith(topic + " "))
                    .forEach(key -> ids.add(key.substring(topic.length() + 1)));
            ids.forEach(id -> SchemaRegistry.at(registry).fetch(id).ifPresent(schema -> {
                List<Findings.Kept> kept = new ArrayList<>(findings.schemas.getOrDefault(topic + " " + id, List.of()));
                if (kept.isEmpty() || !kept.get(kept.size() - 1).schema().equals(schema)) {
                    kept.add(
                            kept.isEmpty()
                                    ? new Findings.Kept(schema, Cut.START, Cut.START)
                                    : new Findings.Kept(schema, from, to));
                    findings.schemas.put(topic + " " + id, kept);
                }
            }));
        }
    }

    private record Truncations(Map<String, List<Declared>> readers, Findings findings) implements Search {
        private static final Pattern MARK = Pattern.compile("\"op\"\\s*:\\s*\"t\"|(?i:\"truncate\")");

        @Override
        public Map<String, String> topics() {
            return keys("truncates", readers);
        }

        /** Only a message that may be one is parsed: JSON spells it out, and in any other format it has no key. */
        @Override
        public List<String> leads(Envelope message) {
            byte[] value = message.value();
            return readers.getOrDefault(message.topic(), List.of()).stream()
                    .filter(table -> value != null
                            && (table.value().format().kind() == Serde.Kind.JSON
                                    ? MARK.matcher(new String(value, ISO_8859_1))
                                            .find()
                                    : message.key() == null))
                    .flatMap(table -> truncation(table, message).stream())
                    .map(Json::write)
                    .toList();
        }

        private static Optional<Findings.Truncation> truncation(Declared table, Envelope message) {
            try {
                return new MessageReader(table, message).truncation();
            } catch (UnreadableException e) {
                return Optional.empty();
            }
        }

        @Override
        public void follow(String topic, Set<String> leads, Cut from, Cut to) {
            if (!leads.isEmpty()) {
                findings.truncations.put(
                        topic,
                        Stream.concat(
                                        findings.truncations.getOrDefault(topic, List.of()).stream(),
                                        leads.stream().map(lead -> Json.read(lead, Findings.Truncation.class)))
                                .distinct()
                                .toList());
            }
        }
    }
}
