package dev.turnout.sql.offline;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.JsonTree;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.StringUtils;

/**
 * A script, the messages that follow it, and what must come of them.
 *
 * @param json the case as its file has it
 * @param ofKsql whether it expects records on topics, as ksqlDB's tests do, and not the rows of views
 */
public record Case(String name, String script, JsonNode json, boolean ofKsql) {
    private static final int LARGEST_FILE = 64 << 20;

    /** The cases of some files. A script, ksqlDB's {@code inputs} and its {@code outputs} may be three files that make one case. */
    public static List<Case> read(List<Path> files) {
        List<Case> cases = new ArrayList<>();
        ObjectNode parts = Json.MAPPER.createObjectNode();
        for (Path file : files) {
            if (file.toString().matches("(?i).*\\.k?sql")) {
                parts.put("name", file.toString()).withArray("statements").add(text(file));
                continue;
            }
            for (JsonNode value : values(file)) {
                if (value.has("tests")) {
                    value.path("tests").forEach(test -> cases.addAll(ofKsql(test)));
                } else if (value.has("statements")) {
                    cases.addAll(ofKsql(value));
                } else if (value instanceof ObjectNode object && (value.has("inputs") || value.has("outputs"))) {
                    parts.setAll(object);
                } else {
                    cases.add(own(value, file, cases.size() + 1));
                }
            }
        }
        if (!parts.isEmpty() && !(parts.has("statements") && parts.has("outputs"))) {
            throw new TurnoutException(
                    "a script needs a file of outputs beside it, and those need a script; or let a case name it as its \"script\"");
        }
        cases.addAll(parts.isEmpty() ? List.of() : ofKsql(parts));
        return cases;
    }

    private static String text(Path file) {
        try {
            if (Files.size(file) > LARGEST_FILE) {
                throw new TurnoutException(file + " is larger than the limit of 64 MiB");
            }
            return StringUtils.removeStart(Files.readString(file), "\uFEFF");
        } catch (IOException e) {
            throw new TurnoutException(
                    "cannot read " + file + ": "
                            + (e instanceof CharacterCodingException
                                    ? "it is not UTF-8 text"
                                    : Files.exists(file) ? e.getMessage() : "no such file"),
                    e);
        }
    }

    /** One a line, pretty-printed, or in a list. */
    private static List<JsonNode> values(Path file) {
        try {
            return Json.EXACT
                    .readerFor(JsonNode.class)
                    .with(JsonParser.Feature.ALLOW_COMMENTS)
                    .<JsonNode>readValues(text(file))
                    .readAll();
        } catch (IOException e) {
            throw new TurnoutException(
                    file + " is not JSON"
                            + (e instanceof JsonProcessingException fault && fault.getLocation() != null
                                    ? " at line " + fault.getLocation().getLineNr() + ": " + fault.getOriginalMessage()
                                    : ""),
                    e);
        }
    }

    private static Case own(JsonNode value, Path file, int number) {
        JsonTree json = new JsonTree(value, "");
        String name = json.get("name").node().asText(file + ", case " + number);
        String script = Stream.concat(
                        texts(json.get("script").node()).map(path -> text(file.resolveSibling(path))),
                        texts(json.get("sql").node()))
                .collect(joining("\n;"));
        if (Stream.of("rows", "views", "error")
                .noneMatch(field -> json.get(field).isPresent())) {
            throw new TurnoutException(name + " expects nothing: give it \"rows\", \"views\" or \"error\"");
        }
        return new Case(name, script, value, false);
    }

    private static Stream<String> texts(JsonNode oneOrMore) {
        return oneOrMore.isTextual()
                ? Stream.of(oneOrMore.asText())
                : StreamSupport.stream(oneOrMore.spliterator(), false).map(JsonNode::asText);
    }

    /** One for each of its formats. */
    private static List<Case> ofKsql(JsonNode test) {
        String script = texts(test.path("statements")).collect(joining("\n;"));
        String name = test.path("name").asText();
        return test.path("format").isEmpty()
                ? List.of(new Case(name, script, test, true))
                : texts(test.path("format"))
                        .map(format ->
                                new Case(name + " (" + format + ")", script.replace("{FORMAT}", format), test, true))
                        .toList();
    }

    JsonTree get(String field) {
        return new JsonTree(json, "").get(field);
    }
}
