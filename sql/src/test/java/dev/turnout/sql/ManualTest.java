package dev.turnout.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.view.ViewRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs the manual's SQL. A block of CSV is what the view that was defined last must hold at that point. */
class ManualTest {
    private static final Path DOCS = Path.of(System.getProperty("turnout.home"), "docs");
    private static final Pattern BLOCK = Pattern.compile("(?s)```(sql|csv)\n(.*?)```");

    private final InMemory engine = new InMemory();
    private String view;
    private int compared;

    @Test
    void theExamplesGiveTheRowsThatTheyShow() throws IOException {
        run(DOCS.resolve("sql.md"));
        try (Stream<Path> pages = Files.list(DOCS.resolve("sql"))) {
            for (Path page : pages.sorted().toList()) {
                run(page);
            }
        }
        assertThat(compared).isGreaterThan(5);
    }

    private void run(Path page) throws IOException {
        for (MatchResult block : BLOCK.matcher(Files.readString(page)).results().toList()) {
            if (block.group(1).equals("sql")) {
                engine.run(block.group(2));
                Pattern.compile("CREATE \\w+ (\\w+) AS")
                        .matcher(block.group(2))
                        .results()
                        .forEach(found -> view = found.group(1).toUpperCase(Locale.ROOT));
                continue;
            }
            List<ObjectNode> rows = engine.layers().rows(view, "world").stream()
                    .map(ViewRow::exactColumns)
                    .toList();
            Stream<String> header = Stream.of(
                    rows.get(0).properties().stream().map(Map.Entry::getKey).collect(joining(",")));
            Stream<String> lines = rows.stream().map(row -> row.properties().stream()
                    .map(cell -> cell.getValue().isNull() ? "" : Json.text(cell.getValue()))
                    .collect(joining(",")));
            assertThat(Stream.concat(header, lines))
                    .as(page + ", " + view)
                    .containsExactlyElementsOf(block.group(2).lines().toList());
            compared++;
        }
    }
}
