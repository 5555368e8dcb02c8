package agon;

import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Your agent's own random numbers. Draw only from these, and the same --seed gives the same game.
 *
 * <p>It is a {@link Random}, and so a {@link java.util.random.RandomGenerator}. The methods here, and
 * {@code Collections.shuffle(list, stream)}, draw the same numbers as the other kits and the built-in
 * agents (SplitMix64).
 */
public final class RandomStream extends Random {
    private static final long serialVersionUID = 1;

    private long state;

    /** Makes the stream of a seed. In a game, use the one that the match or view gives you. */
    public RandomStream(long seed) {
        super(seed);
        state = seed;
    }

    /** Starts the stream again from a seed. */
    @Override
    public void setSeed(long seed) {
        super.setSeed(seed);
        state = seed;
    }

    /** Returns 64 random bits. */
    @Override
    public long nextLong() {
        state += 0x9e3779b97f4a7c15L;
        long z = (state ^ state >>> 30) * 0xbf58476d1ce4e5b9L;
        z = (z ^ z >>> 27) * 0x94d049bb133111ebL;
        return z ^ z >>> 31;
    }

    /** Returns a number that is at least 0 and less than bound. */
    @Override
    public int nextInt(int bound) {
        return nextInt(0, bound);
    }

    /** Returns a number that is at least origin and less than bound. */
    @Override
    public int nextInt(int origin, int bound) {
        long n = (long) bound - origin;
        if (n <= 0) {
            throw new IllegalArgumentException("no number is at least " + origin + " and less than " + bound);
        }
        long bits = nextLong();
        // The second term makes the signed product an unsigned one.
        return (int) (origin + Math.multiplyHigh(bits, n) + (bits >> 63 & n));
    }

    /** Returns a number that is at least 0 and less than 1. */
    @Override
    public double nextDouble() {
        return (nextLong() >>> 11) * 0x1p-53;
    }

    /** Returns one of the items, each as likely as the others. */
    public <T> T choice(List<T> items) {
        if (items.isEmpty()) {
            throw new IllegalArgumentException("cannot choose from an empty list");
        }
        return items.get(nextInt(items.size()));
    }

    /** Returns one of the items, each as likely as the others, as in {@code choice(Move.values())}. */
    public <T> T choice(T[] items) {
        return choice(Arrays.asList(items));
    }

    @Override
    protected int next(int bits) {
        return (int) (nextLong() >>> 64 - bits);
    }
}
