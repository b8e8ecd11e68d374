/** Puts the product together: gives the layers the built-in sources, the keyword extractor and SQL. */
@NullMarked
package dev.turnout.app.assembly;

import org.jspecify.annotations.NullMarked;
