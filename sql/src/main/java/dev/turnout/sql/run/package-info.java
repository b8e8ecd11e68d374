/** The last step: rows that come and go, through joins and groups, into tallies. Every layer runs these operators. */
@NullMarked
package dev.turnout.sql.run;

import org.jspecify.annotations.NullMarked;
