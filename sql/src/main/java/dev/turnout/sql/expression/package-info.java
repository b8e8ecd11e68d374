/** What an expression means: ksqlDB's functions, what counts as a failure, and what its work costs. */
@NullMarked
package dev.turnout.sql.expression;

import org.jspecify.annotations.NullMarked;
