/** Values in Spark's types, to and from JSON, text, Kafka's formats and spreadsheets. */
@NullMarked
package dev.turnout.sql.format;

import org.jspecify.annotations.NullMarked;
