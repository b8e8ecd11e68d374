/** Records from files, however they were saved. */
@NullMarked
package dev.turnout.ingest.file;

import org.jspecify.annotations.NullMarked;
