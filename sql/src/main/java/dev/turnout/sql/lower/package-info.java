/** The third step: each node of an optimised query becomes an operator, and the catalogue a part of a plan. */
@NullMarked
package dev.turnout.sql.lower;

import org.jspecify.annotations.NullMarked;
