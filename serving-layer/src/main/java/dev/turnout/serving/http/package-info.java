/** The HTTP API and the dashboard's files. Start at {@link dev.turnout.serving.http.Api}. */
@NullMarked
package dev.turnout.serving.http;

import org.jspecify.annotations.NullMarked;
