package dev.turnout.feeds;

import dev.turnout.ingest.SourceContext;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The place in a stream that replays from a time. Such times are only roughly in order, so we ask for a little
 * more than we lack. If even so the first message is newer than the cursor, the service has skipped ahead.
 */
final class Resumption implements StreamFeed.Place {
    private final SourceContext context;
    private final Pattern field;
    private final long perMillisecond;
    private long cursor;
    private boolean checked;

    Resumption(SourceContext context, String field, TimeUnit unit) {
        this.context = context;
        this.field = Pattern.compile("\"" + field + "\"\\s*:\\s*\"?(\\d{1,18})");
        perMillisecond = unit.convert(1, TimeUnit.MILLISECONDS);
        cursor = context.cursor().map(Long::parseLong).orElse(0L);
        checked = cursor == 0;
    }

    URI url(URI url, String parameter, Duration overlap) {
        return cursor == 0
                ? url
                : Connections.with(url, parameter, Math.max(1, cursor - overlap.toMillis() * perMillisecond));
    }

    @Override
    public long after(byte[] message) {
        Matcher found = field.matcher(new String(message, java.nio.charset.StandardCharsets.ISO_8859_1));
        long time = found.find() ? Long.parseLong(found.group(1)) : 0;
        // A message dated in the future must not carry the cursor past those still to come.
        if (time > 0 && time / perMillisecond <= System.currentTimeMillis() + 60_000) {
            if (!checked && time > cursor) {
                context.recordGap(
                        cursor / perMillisecond, time / perMillisecond, "the service no longer had these records");
            }
            checked = true;
            cursor = Math.max(cursor, time);
        }
        return cursor;
    }
}
