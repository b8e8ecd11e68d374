/** Users' tables, and their SQL aggregations as ordinary views. Spark parses, types and evaluates every expression. Start at {@link dev.turnout.sql.SqlTables}. */
@NullMarked
package dev.turnout.sql;

import org.jspecify.annotations.NullMarked;
