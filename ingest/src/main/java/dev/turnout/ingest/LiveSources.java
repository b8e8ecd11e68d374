package dev.turnout.ingest;

import java.time.Duration;
import java.util.Map;

/** The live sources that the settings switch on. */
public interface LiveSources {
    Map<String, LiveSource> byName();

    /** Sorts the records that these sources bring. */
    Sorter sorter();

    /** The longest wait before one connects again. */
    Duration longestPause();

    /** A library's message may quote a URL or a header. */
    String withoutSecrets(String text);
}
