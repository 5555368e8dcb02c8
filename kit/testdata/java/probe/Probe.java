package probe;

import agon.Agent;
import agon.Agon;
import agon.Match;
import agon.Move;
import agon.Player;
import agon.RandomStream;
import agon.Sighting;
import agon.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Says all that it is shown, as the other languages' probes do. */
public class Probe extends Agent {
    private String label;

    Probe() {
        System.out.println("made");
        Thread endless = new Thread(() -> {
            while (true) {
                java.util.concurrent.locks.LockSupport.park();
            }
        });
        endless.setDaemon(System.getenv("AGON_PROTOCOL").isEmpty());
        endless.start();
    }

    static String words(Object... values) {
        String text = Arrays.deepToString(values).replaceAll("[\\[\\],]", " ").replaceAll("\\.0\\b", "");
        return String.join(" ", text.strip().split(" +"));
    }

    @Override
    public String act(Match m) {
        if (m.round() == 99) {
            throw new IllegalStateException("two\nlines");
        }
        label = words(m.game(), m.isRow(), m.isSymmetric(), m.round(), m.myType(), m.myActions(), m.opponentActions(), m.myTypes(),
                m.opponentTypes(), m.myTypeProbability("bad"), m.opponentTypeProbability("y"), m.myPayoff("b", "c"),
                m.opponentPayoff("B", "c"), m.myPayoff("a", "d", "good", "y"), m.opponentPayoff("a", "d", "good", "y"));
        RandomStream r = m.random();
        List<Integer> deck = new ArrayList<>(List.of(0, 1, 2, 3, 4));
        Collections.shuffle(deck, r);
        label += " " + words(deck, r.nextInt(2_000_000_000), (long) (r.nextDouble() * 0x1p53));
        return r.choice(m.myActions());
    }

    @Override
    public String label() {
        return label;
    }

    @Override
    public void end(Match m) {
        System.out.println(words("end", m.history().size(), m.myScore(), m.opponentScore(), m.last().myAction(),
                m.last().opponentAction(), m.last().myType(), m.last().opponentType(), m.last().myPayoff(), m.last().opponentPayoff()));
    }

    static class Looker extends Player {
        @Override
        public Move move(View v) {
            List<String> seen = new ArrayList<>();
            for (Sighting other : v.others()) {
                seen.add(words(other.id(), other.place().dx(), other.place().dy()));
            }
            System.out.println(words(v.n(), v.width(), v.height(), v.id(), v.turn(), v.units(), v.players(Move.STAY), v.marks(Move.NORTH_EAST), seen));
            return Move.by(1, -1).opposite();
        }

        @Override
        public void end(boolean finished) {
            System.out.println(words("end", finished));
        }
    }

    public static void main(String[] args) {
        Agon.run(args[0].equals("gather") ? Looker.class : Probe.class, "", Arrays.copyOfRange(args, 1, args.length));
    }
}
