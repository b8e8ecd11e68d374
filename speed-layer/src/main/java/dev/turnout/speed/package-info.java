/** The speed layer: one streaming query per generation, and the actor that hands over between them. Start at {@link dev.turnout.speed.SpeedLayer}. */
@NullMarked
package dev.turnout.speed;

import org.jspecify.annotations.NullMarked;
