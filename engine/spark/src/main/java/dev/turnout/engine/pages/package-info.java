/** How both layers move keys and values between their steps. */
@NullMarked
package dev.turnout.engine.pages;

import org.jspecify.annotations.NullMarked;
