package agon;

/** A step of at most one cell on each axis. It also names the place in view that it leads to. */
public enum Move {
    STAY(0, 0),
    NORTH(0, -1),
    NORTH_EAST(1, -1),
    EAST(1, 0),
    SOUTH_EAST(1, 1),
    SOUTH(0, 1),
    SOUTH_WEST(-1, 1),
    WEST(-1, 0),
    NORTH_WEST(-1, -1);

    private final int dx;
    private final int dy;

    Move(int dx, int dy) {
        this.dx = dx;
        this.dy = dy;
    }

    /** Returns the move of dx cells to the east and dy to the south. Each must be -1, 0 or 1. */
    public static Move by(int dx, int dy) {
        for (Move move : values()) {
            if (move.dx == dx && move.dy == dy) {
                return move;
            }
        }
        throw new IllegalArgumentException("there is no move by (" + dx + ", " + dy + "); each must be -1, 0 or 1");
    }

    /** Returns the step to the east: -1, 0 or 1. */
    public int dx() {
        return dx;
    }

    /** Returns the step to the south: -1, 0 or 1. */
    public int dy() {
        return dy;
    }

    /** Returns the move that undoes this one. */
    public Move opposite() {
        return by(-dx, -dy);
    }
}
