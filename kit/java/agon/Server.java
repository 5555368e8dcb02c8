package agon;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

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

    /** Drops the kit's frames, and those through which it called the author's code. */
    private static void trim(Throwable thrown) {
        List<StackTraceElement> frames = new ArrayList<>();
        int keep = 0;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (!frame.getClassName().startsWith("agon.")) {
                frames.add(frame);
                keep = frame.getModuleName() == null ? frames.size() : keep;
            }
        }
        thrown.setStackTrace(frames.subList(0, Math.min(keep, MOST_FRAMES)).toArray(new StackTraceElement[0]));
    }
}
