/**
 * The kit for writing agon agents in Java.
 *
 * <p>For a repeated game, extend {@link agon.Agent} or {@link agon.Machine}. For gather, extend
 * {@link agon.Player}. Call {@link agon.Agon#run} to play a practice game.
 *
 * <p>agon plays your agent with its own copy of this package, so changes made here do not count.
 */
package agon;

// A JVM starts for every batch of games. So the code that always runs uses no lambdas, streams or
// regular expressions, and no + on strings: the first use of each costs milliseconds.
