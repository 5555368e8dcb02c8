package agon;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.util.Arrays;

/** Serves agon on standard input and output. */
final class Server {
    /** A stack trace is cut to this many frames, so that its first line stays in the tail that agon keeps. */
    private static final int MOST_FRAMES = 20;

    private final FileOutputStream out = new FileOutputStream(FileDescriptor.out);
    /** Room to report an OutOfMemoryError. */
    @SuppressWarnings("unused")
    private byte[] reserve = new byte[1 << 19];

    Server() {
        claimStreams();
    }

    static boolean isWanted() {
        String protocol = System.getenv("AGON_PROTOCOL");
        return protocol != null && !protocol.isEmpty();
    }

    static void claimStreamsIfServing() {
        if (System.out != System.err && isWanted()) {
            claimStreams();
        }
    }

    /** Leaves the author an empty input and standard error. */
    private static void claimStreams() {
        System.setOut(System.err);
        System.setIn(InputStream.nullInputStream());
    }

    /** Plays until the input ends, and exits even if the author's threads are still running. */
    void serve(Class<?> kind) {
        try {
            new Session(kind).converse(new FileInputStream(FileDescriptor.in), out);
        } catch (Throwable thrown) {
            fail(thrown);
        }
        System.exit(0);
    }

    /** Reports what was thrown, and exits. */
    void fail(Throwable thrown) {
        reserve = null;
        try {
            if (thrown instanceof ExceptionInInitializerError && thrown.getCause() != null) {
                thrown = thrown.getCause();
            }
            String summary = thrown.getMessage();
            if (!(thrown instanceof Mistake)) {
                summary = thrown.toString();
                trim(thrown);
                thrown.printStackTrace();
            }
            String message = Json.quote(summary.replace('\n', ' ').replace('\r', ' '));
            Session.send(out, new StringBuilder("{\"type\":\"error\",\"message\":").append(message).append('}'));
        } finally {
            System.err.flush();
            Runtime.getRuntime().halt(1);
        }
    }

    /** Drops the frames through which the kit called the author's code. */
    private static void trim(Throwable thrown) {
        StackTraceElement[] frames = thrown.getStackTrace();
        int keep = 0;
        for (int i = 0; i < frames.length; i++) {
            if (frames[i].getModuleName() == null && !frames[i].getClassName().startsWith("agon.")) {
                keep = i + 1;
            }
        }
        thrown.setStackTrace(Arrays.copyOf(frames, Math.min(keep == 0 ? frames.length : keep, MOST_FRAMES)));
    }
}
