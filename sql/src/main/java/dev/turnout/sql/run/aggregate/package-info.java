/** SQL's aggregate functions, each kept exactly in its group's tally, so that a row that is withdrawn leaves no trace. */
@NullMarked
package dev.turnout.sql.run.aggregate;

import org.jspecify.annotations.NullMarked;
