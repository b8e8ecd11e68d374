package dev.turnout.ingest;

import dev.turnout.api.LiveFeed;
import dev.turnout.api.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** The live feed of an extension's source. */
record ExtensionFeed(Source<?> source, LiveFeed live) implements LiveSource {
    @Override
    public Feed open(SourceContext context) throws IOException {
        LiveFeed.Connection connection = live.open(context.cursor());
        Sorter sorter = Sorter.of(new SourceClaim(List.of(source), true));
        return new Feed() {
            @Override
            public Optional<Chunk> next() {
                try {
                    return connection
                            .next()
                            .map(chunk -> new Chunk(
                                    chunk.records().stream()
                                            .flatMap(record -> sorter.sort(record, source::name).stream())
                                            .toList(),
                                    chunk.cursor()));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }

            @Override
            public void close() {
                org.apache.commons.io.IOUtils.closeQuietly(connection);
            }
        };
    }
}
