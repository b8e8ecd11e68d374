package dev.turnout.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.ingest.Item;
import dev.turnout.ingest.file.FileFeed;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FileFeedTest {
    private static final String A = "{\"id\":\"a\",\"name\":\"{é\\\"]\",\"venues\":[{\"name\":\"x\"}]}";
    private static final String B = "{\"id\":\"b\",\"name\":\"\\\\\"}";

    @TempDir
    Path directory;

    /** The key of each record, and the line of each reject. */
    private List<String> read(byte[] bytes) throws IOException {
        List<String> read = new ArrayList<>();
        try (FileFeed feed = new FileFeed(
                List.of(Files.write(directory.resolve("f"), bytes).toString()),
                new BuiltInSorter(Set.of("chess")),
                3)) {
            Stream.generate(feed::next)
                    .takeWhile(Optional::isPresent)
                    .flatMap(chunk -> chunk.get().items().stream())
                    .forEach(item -> read.add(
                            item instanceof Accepted accepted
                                    ? accepted.version().key()
                                    : item instanceof Item.Refused refused
                                            ? refused.reject().origin().replaceFirst(".*:", "line ")
                                            : "skipped"));
        }
        return read;
    }

    private List<String> read(String text) throws IOException {
        return read(text.getBytes(UTF_8));
    }

    static Stream<String> layouts() {
        String prettyArray = Json.read("[" + A + "," + B + "]", JsonNode.class).toPrettyString();
        return Stream.of(
                A + "\n" + B,
                "\uFEFF" + A + "\r\n\r\n  \r\n\uFEFF" + B + "\r\n",
                A + "\r" + B,
                A + B,
                "[" + A + "," + B + "]",
                "[\n" + A + ",\n" + B + "\n]\n",
                prettyArray,
                Json.object(A).toPrettyString() + "\n" + Json.object(B).toPrettyString(),
                "[\n{\n\"id\":\"a\",\n\"venues\":[\n{\n\"name\":\"x\"\n}\n]\n},\n" + B + "]");
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void everyLayoutReadsAlike(String text) throws IOException {
        assertThat(read(text)).containsExactly("a", "b");
        assertThat(read(text.replace("\uFEFF", "").getBytes(StandardCharsets.UTF_16)))
                .containsExactly("a", "b");
    }

    @Test
    void aLineCutAnywhereCostsOnlyItself() throws IOException {
        for (int length = 1; length < A.length(); length++) {
            assertThat(read(B + "\n" + A.substring(0, length) + "\n" + B + "\n" + A))
                    .as(A.substring(0, length))
                    .containsExactly("b", "line 2", "b", "a");
        }
    }

    @Test
    void aTitleAndAHugeRecordAreRejectsOfTheirOwn() throws IOException {
        assertThat(read("Export of May\n[INFO] started\n" + A + "\n{\"id\":1,\"x\":\"" + "x".repeat(20 << 20) + "\"}\n"
                        + B))
                .containsExactly("line 1", "line 2", "a", "line 4", "b");
    }

    @Test
    void compressedFilesAndArchivesAreOpened() throws IOException {
        ByteArrayOutputStream gzip = new ByteArrayOutputStream();
        ByteArrayOutputStream zip = new ByteArrayOutputStream();
        try (ZipOutputStream archive = new ZipOutputStream(zip)) {
            for (String record : List.of(A, B)) {
                try (OutputStream member = new GZIPOutputStream(gzip)) {
                    member.write(record.getBytes(UTF_8));
                }
                archive.putNextEntry(new ZipEntry(record.length() + ".json"));
                archive.write(record.getBytes(UTF_8));
            }
        }
        assertThat(read(gzip.toByteArray())).containsExactly("a", "b");
        assertThat(read(zip.toByteArray())).containsExactly("a", "b");
        assertThatThrownBy(() -> read(Arrays.copyOf(gzip.toByteArray(), gzip.size() - 12)))
                .hasMessageContaining("cut short");
    }

    @Test
    void pagesAndAccountArchivesGiveOneRecordAPost() throws IOException {
        assertThat(
                        read(
                                "{\"data\":[{\"id\":\"1\",\"text\":\"a\"},{\"text\":\"no id\"},{\"id\":\"2\",\"text\":\"b\"}]}"))
                .containsExactly("twitter:1", "line 1", "twitter:2");
        assertThat(
                        read(
                                "window.YTD.tweets.part0 = [\n  {\n    \"tweet\" : {\"id_str\" : \"3\", \"full_text\" : \"#a\"}\n  }\n]"))
                .containsExactly("twitter:3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id,text~1,#a~2,#b                                | looks like CSV
            My export~~id;text~1;"{a}"~2;b                   | looks like CSV
            PAR1xyz                                          | looks like Parquet
            <?xml version="1.0"?>~<a/>                       | looks like XML
            {"topic":"t","offset":1,"payload":"{}"}          | a dump of Kafka messages
            CreateTime:1 key {"id":1}~CreateTime:2 {"id":2}  | a dump of Kafka messages
            """)
    void aFileOfAnotherKindHasOneCause(String lines, String cause) {
        assertThatThrownBy(() -> read(lines.replace('~', '\n')))
                .isInstanceOf(TurnoutException.class)
                .hasMessageContaining(cause);
    }

    private static byte[] zip(String... namesAndTexts) throws IOException {
        ByteArrayOutputStream zip = new ByteArrayOutputStream();
        try (ZipOutputStream archive = new ZipOutputStream(zip)) {
            for (int i = 0; i < namesAndTexts.length; i += 2) {
                archive.putNextEntry(new ZipEntry(namesAndTexts[i]));
                archive.write(namesAndTexts[i + 1].getBytes(UTF_8));
            }
        }
        return zip.toByteArray();
    }

    @Test
    void aSpreadsheetIsNamedAndAStrayMemberOfAnArchiveIsOneReject() throws IOException {
        assertThatThrownBy(() -> read(zip("[Content_Types].xml", "<Types/>")))
                .hasMessageContaining("looks like a spreadsheet");
        assertThat(read(zip("a.json", A, "list.csv", "a,b\n".repeat(100), "b.json", B)))
                .hasSize(3)
                .startsWith("a")
                .endsWith("b");
    }

    @Test
    void arraysAroundARecordCountTowardTheLimitOfDepth() throws IOException {
        assertThat(read("[".repeat(63) + A + "]".repeat(63))).containsExactly("a");
        assertThat(read("[".repeat(64) + A + "]".repeat(64) + "\n" + B)).containsExactly("line 1", "b");
        assertThat(read("[".repeat(100_000) + A + "]".repeat(100_000) + "\n" + B))
                .containsExactly("line 1", "b");
    }

    @Test
    void theTopicFilterAppliesToFiles() throws IOException {
        String rsvp =
                "{\"event_id\":\"%s\",\"member_id\":1,\"mtime\":1,\"response\":\"yes\",\"group_topics\":[{\"urlkey\":\"%1$s\"}]}\n";
        assertThat(read(rsvp.formatted("golf") + rsvp.formatted("chess"))).containsExactly("skipped", "chess");
    }
}
