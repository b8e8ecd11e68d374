/** Scripts and messages with no server, for {@code report} and {@code test}. */
@NullMarked
package dev.turnout.sql.offline;

import org.jspecify.annotations.NullMarked;
