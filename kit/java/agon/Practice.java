package agon;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A practice game, in which agon is the child of the agent's process. */
final class Practice {
    private Practice() {}

    /** Runs an agon command, and returns its exit code. */
    static int play(Class<?> kind, String practice, String[] more) {
        Session session = new Session(kind);
        Process agon = start(arguments(kind, practice, more));
        // With a finally block here, a debugger would stop in it and not where the agent threw.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> finish(agon)));
        session.converse(agon.getInputStream(), agon.getOutputStream());
        return finish(agon);
    }

    private static List<String> arguments(Class<?> kind, String practice, String[] more) {
        String usual = Agent.class.isAssignableFrom(kind) ? "repeated play bos ME reluctant" : "gather play ME --n 5 --l 20 --w 20";
        List<String> words = new ArrayList<>();
        if (!practice.isBlank()) {
            Collections.addAll(words, practice.strip().split("\\s+"));
        }
        Collections.addAll(words, more);
        if (words.isEmpty()) {
            Collections.addAll(words, usual.split(" "));
        }
        if (!Collections.replaceAll(words, "ME", "stdio:" + kind.getSimpleName())) {
            throw new Mistake("the practice command needs the word ME where your agent goes, as in \"" + usual + "\"");
        }
        return words.get(0).equals("agon") ? words.subList(1, words.size()) : words;
    }

    private static Process start(List<String> arguments) {
        String program = System.getenv("AGON");
        if (program == null || program.isEmpty()) {
            program = new File(Installed.AGON).isFile() ? Installed.AGON : "agon";
        }
        List<String> command = new ArrayList<>(arguments);
        command.add(0, program);
        try {
            return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        } catch (IOException e) {
            throw new Mistake(program.equals("agon")
                    ? "cannot find agon; put its folder on the PATH, or set the environment variable AGON to its path"
                    : "cannot start " + program + "; set the environment variable AGON to the path of agon");
        }
    }

    /** Ends agon's input, and waits while it says how the game went. */
    private static int finish(Process agon) {
        try {
            agon.getOutputStream().close();
            agon.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // It has stopped already.
        }
        return agon.onExit().join().exitValue();
    }
}
