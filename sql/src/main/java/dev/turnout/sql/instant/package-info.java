/** Queries over the served rows of views, which run at once in this process, without Spark. */
@NullMarked
package dev.turnout.sql.instant;

import org.jspecify.annotations.NullMarked;
