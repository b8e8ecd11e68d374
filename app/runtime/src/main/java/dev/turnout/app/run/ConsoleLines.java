package dev.turnout.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.turnout.api.Message;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.record.Reject;
import dev.turnout.ingest.Claim;
import dev.turnout.ingest.Item;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.lower.Declared;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Messages as Kafka's console consumer prints them with {@code print.key}: a key, a tab and a value in JSON. */
final class ConsoleLines implements Claim.Rows {
    private static final int HEAD_BYTES = 1 << 15;
    private static final Pattern LINE = Pattern.compile(
            "\\uFEFF?(?:(?:CreateTime|LogAppendTime):(\\d{1,14})\\t)?(?:Partition:\\d+\\t)?(?:Offset:\\d+\\t)?"
                    + "([^\\s{\\[][^\\t]*+|\\{[^\\t]*\\})\\t(\\{.*|null\\s*)",
            Pattern.DOTALL);

    private final Declared table;
    private final String file;
    private final InputStream text;
    private long number;

    ConsoleLines(Declared table, String file, InputStream text) {
        this.table = table;
        this.file = file;
        this.text = text;
    }

    /** Looks at the first line, as far as it is there. The text is left where it was. */
    static boolean begin(InputStream text) throws IOException {
        byte[] head = new byte[HEAD_BYTES];
        text.mark(HEAD_BYTES);
        int length = Math.max(0, text.read(head));
        text.reset();
        return new String(head, 0, length, UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .limit(1)
                .anyMatch(LINE.asMatchPredicate());
    }

    @Override
    public Optional<Item> next() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        boolean blank = true;
        for (int next = text.read(); next >= 0; next = text.read()) {
            if (next == '\n' && !blank) {
                break;
            } else if (next == '\n') {
                number++;
                line.reset();
            } else if (line.size() <= Message.MAX_BYTES) {
                line.write(next);
                blank &= next <= ' ';
            }
        }
        if (blank) {
            return Optional.empty();
        }
        number++;
        try {
            return Optional.of(new Item.Routed(message(line.toByteArray()), table.name()));
        } catch (UnreadableException e) {
            return Optional.of(new Item.Refused(line.toByteArray(), new Reject(file + ":" + number, e.reason())));
        }
    }

    private Outgoing message(byte[] line) throws CharacterCodingException {
        if (line.length > Message.MAX_BYTES) {
            throw new UnreadableException("larger than the limit of 1 MiB");
        }
        Matcher parts = LINE.matcher(UTF_8.newDecoder().decode(ByteBuffer.wrap(line)));
        if (!parts.matches()) {
            throw new UnreadableException("unlike the first line, it is not a key, a tab and a value in JSON");
        }
        String key = parts.group(2);
        boolean json = key.equals("null")
                || key.startsWith("{")
                || table.key().format().kind() == Serde.Kind.JSON;
        return new Outgoing(
                table.topic(),
                parts.group(1) == null ? null : Long.valueOf(parts.group(1)),
                table.key().encodeAsIs(json ? parse(key) : TextNode.valueOf(key)),
                table.value().encodeAsIs(parse(parts.group(3))));
    }

    private static JsonNode parse(String json) {
        return JsonTree.parse(json.getBytes(UTF_8));
    }
}
