/** The first step: statements in ksqlDB's dialect and in Lenses'. A query stays text here, respelled for Spark's parser. */
@NullMarked
package dev.turnout.sql.parse;

import org.jspecify.annotations.NullMarked;
