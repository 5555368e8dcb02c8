package agon;

/** Where agon was when it made this project. The environment variable AGON overrides it. */
final class Installed {
    static final String AGON = "";

    private Installed() {}
}
