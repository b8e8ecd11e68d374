/** What lets a file or a live source be read again after a break, with no message sent twice. */
@NullMarked
package dev.turnout.ingest.resume;

import org.jspecify.annotations.NullMarked;
