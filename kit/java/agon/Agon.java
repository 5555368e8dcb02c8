package agon;

/** The way in for your own main method. */
public final class Agon {
    private Agon() {}

    /** Plays bos against reluctant, or gather with five of your player, as {@link #run(Class, String, String...)} does. */
    public static void run(Class<?> agent) {
        run(agent, "");
    }

    /**
     * Plays a practice game with your agent inside this process, so that breakpoints work, and then
     * exits. If agon itself started this program, it plays agon's games instead.
     *
     * <pre>
     * Agon.run(MyAgent.class, "repeated play bos-moods reluctant ME --rounds 10");
     * Agon.run(MyPlayer.class, "gather play ME hunter --n 5 --l 20 --w 20");
     * </pre>
     *
     * @param agent your class, which extends {@link Agent}, {@link Machine} or {@link Player}
     * @param practice an agon command in which ME stands for your agent; it is split at spaces
     * @param more arguments to add whole, which may be paths with spaces
     */
    public static void run(Class<?> agent, String practice, String... more) {
        if (Server.isWanted()) {
            new Server().serve(agent);
        }
        try {
            System.exit(Practice.play(agent, practice, more));
        } catch (Mistake mistake) {
            System.err.println(mistake.getMessage());
            System.exit(2);
        }
    }
}
