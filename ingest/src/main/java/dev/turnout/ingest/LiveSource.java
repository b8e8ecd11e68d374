package dev.turnout.ingest;

import java.io.IOException;

/** A source that goes on for ever. Its supervisor opens it again, with back-off, whenever its feed fails or ends. */
public interface LiveSource {
    /**
     * Connects, and resumes from the saved cursor.
     *
     * @throws SourceException to say how long to wait, or that trying again cannot help
     */
    Feed open(SourceContext context) throws IOException;
}
