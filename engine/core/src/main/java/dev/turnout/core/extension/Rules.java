package dev.turnout.core.extension;

import static java.util.stream.Collectors.joining;

import dev.turnout.api.Column;
import dev.turnout.api.Dated;
import dev.turnout.api.Extension;
import dev.turnout.api.Key;
import dev.turnout.api.Shape;
import dev.turnout.api.Source;
import dev.turnout.api.SqlFunction;
import dev.turnout.api.TunedSource;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.KafkaSettings;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a user's extension must keep to, checked when it is loaded. */
public final class Rules {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,38}");
    private static final Set<String> TAKEN_LABELS = Set.of(KafkaSettings.REJECTS, Envelope.DECLARED, "cut");
    private static final Set<String> TAKEN_COLUMNS = Set.of("scope", "rank");
    private static final Set<String> TREND_COLUMNS = Set.of("count", "expected", "score", "series", "time");

    private Rules() {}

    public static void check(Extension extension) {
        try {
            extension.sources().forEach(Rules::check);
            extension.functions().forEach(Rules::check);
            extension.views().forEach(view -> check(view.shape()));
        } catch (RuntimeException | LinkageError e) {
            throw broken(extension, e);
        }
    }

    static TurnoutException broken(Extension extension, Throwable cause) {
        return new TurnoutException(
                "extension " + extension.getClass().getName() + ": " + TurnoutException.describe(cause), cause);
    }

    private static void check(Source<?> source) {
        requireName(source.name());
        require(!source.topics().isEmpty(), "the source " + source.name() + " needs a topic");
        source.topics().forEach((label, topic) -> {
            requireName(label);
            require(!TAKEN_LABELS.contains(label), "the name " + label + " is one of Turnout's own");
            require(topic.matches(KafkaSettings.TOPIC_NAME), topic + " cannot be a topic's name");
        });
        require(
                source.entity().isRecord()
                        || (source instanceof TunedSource<?> tuned
                                && tuned.codec().isPresent()),
                "the entity of the source " + source.name() + " must be a Java record");
    }

    private static void check(SqlFunction function) {
        require(
                SqlFunction.TYPES.containsAll(function.takes()) && SqlFunction.TYPES.contains(function.gives()),
                "the function " + requireName(function.name()) + " may take and give only "
                        + SqlFunction.TYPES.stream().map(Class::getSimpleName).collect(joining(", ")));
    }

    private static void check(Shape<?> shape) {
        String view = "the view " + requireName(shape.name());
        require(!shape.key().isEmpty(), view + " needs a key");
        shape.scopes().forEach(kind -> requireName(kind.name()));
        Set<String> names = new HashSet<>(TAKEN_COLUMNS);
        Stream.concat(
                        shape.key().stream().map(Key::name),
                        shape.columns().stream().map(Column::name))
                .forEach(name -> require(
                        names.add(requireName(name)), view + " cannot have a column " + name + ": that name is taken"));
        shape.ranking()
                .ifPresent(ranking -> require(
                        shape.columns().stream()
                                        .anyMatch(column -> column.name().equals(ranking.name()))
                                && !Columns.type(ranking).contains("text"),
                        view + " must be ranked by one of its numeric columns"));
        if (shape.bucket().isPresent()) {
            Key key = shape.key().get(0);
            require(
                    shape.trend().isPresent() || Dated.class.isAssignableFrom(shape.input()),
                    view + " has a trend, so its facts must be Dated");
            require(
                    shape.key().size() == 1 && !key.isWhole() && !TREND_COLUMNS.contains(key.name()),
                    view + " has a trend, so its key must be one text, with a name that a trend's columns do not have");
        }
    }

    private static String requireName(String name) {
        require(
                NAME.matcher(name).matches(),
                "\"" + name + "\" must be up to 39 lower-case letters, digits and _, and start with a letter");
        return name;
    }

    private static void require(boolean kept, String rule) {
        if (!kept) {
            throw new TurnoutException(rule);
        }
    }
}
