/** The operators that go by time: running functions, sessions, intervals and final windows. */
@NullMarked
package dev.turnout.sql.run.time;

import org.jspecify.annotations.NullMarked;
