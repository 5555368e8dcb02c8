package agon;

import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The way in for agon, which names a folder of classes and perhaps one of them. */
final class Launcher {
    private final List<Class<?>> agents = new ArrayList<>();
    /** Why a class could not be loaded, which may be why no agent is found. */
    private Throwable unloadable;

    private Launcher() {}

    /** Takes CLASSES [ENTRY]. An ENTRY after a question mark is only a hint. */
    public static void main(String[] args) {
        // In a sandbox only this folder can be written, and Java does not look at the variable by itself.
        if (System.getenv("TMPDIR") != null) {
            System.setProperty("java.io.tmpdir", System.getenv("TMPDIR"));
        }
        Server server = new Server();
        try {
            Launcher launcher = new Launcher();
            launcher.search(new File(args[0]), "");
            server.serve(launcher.choose(args.length > 1 ? args[1] : ""));
        } catch (Throwable thrown) {
            server.fail(thrown);
        }
    }

    private void search(File folder, String prefix) {
        String[] names = folder.list();
        if (names == null) {
            return;
        }
        Arrays.sort(names);
        for (String name : names) {
            if (name.endsWith(".class")) {
                consider(prefix.concat(name.substring(0, name.length() - ".class".length())));
            } else {
                search(new File(folder, name), prefix.concat(name).concat("."));
            }
        }
    }

    private void consider(String name) {
        try {
            Class<?> kind = Class.forName(name, false, Launcher.class.getClassLoader());
            if (Session.plays(kind) && !Modifier.isAbstract(kind.getModifiers()) && !kind.isAnonymousClass() && !kind.isLocalClass()) {
                agents.add(kind);
            }
        } catch (ClassNotFoundException | LinkageError e) {
            unloadable = e;
        }
    }

    private Class<?> choose(String entry) {
        if (agents.isEmpty()) {
            String why = unloadable == null ? "" : " (" + unloadable + ")";
            throw new Mistake("found no class that extends agon.Agent, agon.Machine or agon.Player and is not abstract" + why);
        }
        boolean hint = entry.isEmpty() || entry.startsWith("?");
        List<Class<?>> left = named(entry.startsWith("?") ? entry.substring(1) : entry);
        if (left.isEmpty() && !hint) {
            throw new Mistake("there is no agent class " + entry + "; set entry: in agon.yaml to one of " + list(agents));
        }
        left = makeable(left.isEmpty() ? agents : left);
        if (left.size() == 1) {
            return left.get(0);
        }
        List<Class<?>> runnable = withMain(left);
        if (runnable.size() == 1) {
            return runnable.get(0);
        }
        throw new Mistake("found several agents (" + list(left) + "); choose one in agon.yaml, as in entry: " + left.get(0).getCanonicalName());
    }

    private List<Class<?>> named(String name) {
        List<Class<?>> found = new ArrayList<>();
        for (Class<?> kind : agents) {
            if (name.equals(kind.getName()) || name.equals(kind.getCanonicalName())) {
                return List.of(kind);
            }
            if (name.equals(kind.getSimpleName())) {
                found.add(kind);
            }
        }
        return found;
    }

    /** Returns those that can be made with no arguments, or else the first, so that Session explains. */
    private static List<Class<?>> makeable(List<Class<?>> kinds) {
        List<Class<?>> found = new ArrayList<>();
        for (Class<?> kind : kinds) {
            for (Constructor<?> constructor : kind.getDeclaredConstructors()) {
                if (constructor.getParameterCount() == 0) {
                    found.add(kind);
                }
            }
        }
        return found.isEmpty() ? kinds.subList(0, 1) : found;
    }

    private static List<Class<?>> withMain(List<Class<?>> kinds) {
        List<Class<?>> found = new ArrayList<>();
        for (Class<?> kind : kinds) {
            try {
                kind.getDeclaredMethod("main", String[].class);
                found.add(kind);
            } catch (NoSuchMethodException e) {
                // It has none.
            }
        }
        return found;
    }

    private static String list(List<Class<?>> kinds) {
        List<String> names = new ArrayList<>();
        for (Class<?> kind : kinds) {
            names.add(kind.getCanonicalName());
        }
        return String.join(", ", names);
    }
}
