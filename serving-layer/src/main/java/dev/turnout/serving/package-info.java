/** The serving layer: merged reads, trends, status and the HTTP API. Start at {@link dev.turnout.serving.ServingLayer}. */
@NullMarked
package dev.turnout.serving;

import org.jspecify.annotations.NullMarked;
