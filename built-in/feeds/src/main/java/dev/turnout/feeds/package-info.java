/** The remote sources, each a small {@link dev.turnout.ingest.LiveSource}, and the connections that they share. */
@NullMarked
package dev.turnout.feeds;

import org.jspecify.annotations.NullMarked;
