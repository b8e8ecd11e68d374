/** The second step: Catalyst resolves a query's names and types, and rewrites it into few kinds of node. */
@NullMarked
package dev.turnout.sql.analyse;

import org.jspecify.annotations.NullMarked;
