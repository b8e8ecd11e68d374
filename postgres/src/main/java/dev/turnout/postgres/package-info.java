/** The Postgres port: its protocol, its dialect and its catalogue, over instant queries. */
@NullMarked
package dev.turnout.postgres;

import org.jspecify.annotations.NullMarked;
