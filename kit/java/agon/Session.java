package agon;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** The agent's half of the protocol. It catches nothing that an agent throws while it plays. */
final class Session {
    private final Constructor<?> constructor;
    private final Map<Object, Seat> seats = new HashMap<>();

    Session(Class<?> kind) {
        String name = kind.getSimpleName();
        if (!plays(kind)) {
            throw new Mistake(name + " does not extend agon.Agent, agon.Machine or agon.Player");
        }
        if (Modifier.isAbstract(kind.getModifiers())) {
            throw new Mistake(name + " is abstract, so it cannot play");
        }
        if (kind.isMemberClass() && !Modifier.isStatic(kind.getModifiers())) {
            throw new Mistake(name + " is inside another class, so it must be declared static");
        }
        try {
            constructor = kind.getDeclaredConstructor();
        } catch (NoSuchMethodException e) {
            throw new Mistake(name + " needs a constructor with no arguments, since each game gets a new one");
        }
        constructor.setAccessible(true);
    }

    static boolean plays(Class<?> kind) {
        return Agent.class.isAssignableFrom(kind) || Player.class.isAssignableFrom(kind);
    }

    /** Answers agon's lines until they end. */
    void converse(InputStream in, OutputStream out) {
        Object spare = make(); // before "ready", so that slow loading counts as start-up
        String family = spare instanceof Agent ? "repeated" : "gather";
        BufferedReader lines = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
        StringBuilder answer = new StringBuilder();
        for (String line = read(lines); line != null; line = read(lines)) {
            Map<?, ?> message = (Map<?, ?>) Json.parse(line);
            Object game = message.get("game");
            answer.setLength(0);
            switch ((String) message.get("type")) {
                case "hello" -> send(out, answer.append("{\"type\":\"ready\",\"protocol\":1,\"family\":\"").append(family).append("\",\"confirms_end\":true}"));
                case "start" -> {
                    Object made = spare == null ? make() : spare;
                    spare = null;
                    seats.put(game, made instanceof Agent agent ? new AgentSeat(agent, message) : new PlayerSeat((Player) made, message));
                }
                case "move" -> {
                    seats.get(game).choose(message, answer.append("{\"game\":").append(game));
                    send(out, answer.append('}'));
                }
                case "end" -> {
                    seats.remove(game).end(message);
                    if (Boolean.TRUE.equals(message.get("confirm"))) {
                        send(out, answer.append("{\"type\":\"ended\",\"game\":").append(game).append('}'));
                    }
                }
                default -> { }
            }
        }
    }

    private static String read(BufferedReader lines) {
        try {
            return lines.readLine();
        } catch (IOException e) {
            return null;
        }
    }

    static void send(OutputStream out, StringBuilder line) {
        try {
            out.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
            out.flush();
        } catch (IOException e) {
            // agon has stopped, so the input is about to end.
        }
    }

    private Object make() {
        try {
            return constructor.newInstance();
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** One agent in one game. */
    private interface Seat {
        /** Adds the keys that hold the agent's choice to an answer. */
        void choose(Map<?, ?> message, StringBuilder answer);

        void end(Map<?, ?> message);
    }

    private static final class AgentSeat implements Seat {
        private final Agent agent;
        private final Match match;

        AgentSeat(Agent agent, Map<?, ?> start) {
            this.agent = agent;
            match = new Match(start);
        }

        @Override
        public void choose(Map<?, ?> message, StringBuilder answer) {
            match.begin(message);
            answer.append(",\"action\":").append(Json.quote(agent.act(match)));
            String label = agent.label();
            if (label != null) {
                answer.append(",\"state\":").append(Json.quote(label));
            }
        }

        @Override
        public void end(Map<?, ?> message) {
            match.remember(message);
            agent.end(match);
        }
    }

    private static final class PlayerSeat implements Seat {
        private final Player player;
        private final Map<?, ?> start;
        private final RandomStream random;

        PlayerSeat(Player player, Map<?, ?> start) {
            this.player = player;
            this.start = start;
            random = new RandomStream(Long.parseUnsignedLong((String) start.get("seed")));
        }

        @Override
        public void choose(Map<?, ?> message, StringBuilder answer) {
            Move move = player.move(new View(start, message, random));
            if (move == null) {
                answer.append(",\"move\":null");
            } else {
                answer.append(",\"move\":[").append(move.dx()).append(',').append(move.dy()).append(']');
            }
        }

        @Override
        public void end(Map<?, ?> message) {
            player.end(Boolean.TRUE.equals(message.get("finished")));
        }
    }
}
