package agon;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads JSON as Map, List, String, Long, Double, Boolean and null, and writes strings. */
final class Json {
    private static final int DEEPEST = 200;
    /** Text is cut to this many characters, so that even with escapes a line stays within agon's limit. */
    private static final int LONGEST = 1000;

    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /** Returns the one value in text, or throws IllegalArgumentException. */
    static Object parse(String text) {
        Json json = new Json(text);
        Object value = json.value(0);
        json.skipSpace();
        if (json.at < text.length()) {
            throw json.bad();
        }
        return value;
    }

    /** Returns text, which may be null, as JSON in ASCII. */
    static String quote(String text) {
        if (text == null) {
            return "null";
        }
        StringBuilder out = new StringBuilder().append('"');
        for (int i = 0; i < Math.min(text.length(), LONGEST); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                out.append('\\').append(c);
            } else if (c < ' ' || c > '~') {
                out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                out.append(c);
            }
        }
        return out.append('"').toString();
    }

    private Object value(int depth) {
        if (depth > DEEPEST) {
            throw bad();
        }
        skipSpace();
        return switch (peek()) {
            case '{' -> object(depth);
            case '[' -> array(depth);
            case '"' -> string();
            case 't' -> word("true", Boolean.TRUE);
            case 'f' -> word("false", Boolean.FALSE);
            case 'n' -> word("null", null);
            default -> number();
        };
    }

    private Map<String, Object> object(int depth) {
        Map<String, Object> object = new HashMap<>();
        expect('{');
        if (!accept('}')) {
            do {
                String key = string();
                expect(':');
                object.put(key, value(depth + 1));
            } while (accept(','));
            expect('}');
        }
        return object;
    }

    private List<Object> array(int depth) {
        List<Object> array = new ArrayList<>();
        expect('[');
        if (!accept(']')) {
            do {
                array.add(value(depth + 1));
            } while (accept(','));
            expect(']');
        }
        return array;
    }

    private String string() {
        expect('"');
        StringBuilder unescaped = null;
        int from = at;
        for (char c = take(); c != '"'; c = take()) {
            if (c < ' ') {
                throw bad();
            }
            if (c == '\\') {
                if (unescaped == null) {
                    unescaped = new StringBuilder();
                }
                unescaped.append(text, from, at - 1).append(escape());
                from = at;
            }
        }
        return unescaped == null ? text.substring(from, at - 1) : unescaped.append(text, from, at - 1).toString();
    }

    private char escape() {
        char c = take();
        if (c != 'u') {
            return "\"\\/\b\f\n\r\t".charAt(among("\"\\/bfnrt", c));
        }
        int code = 0;
        for (int i = 0; i < 4; i++) {
            int digit = among("0123456789abcdefABCDEF", take());
            code = 16 * code + (digit < 16 ? digit : digit - 6);
        }
        return (char) code;
    }

    private Object number() {
        int from = at;
        skip('-');
        if (!skip('0')) {
            digits();
        }
        int whole = at;
        if (skip('.')) {
            digits();
        }
        if (skip('e') || skip('E')) {
            if (!skip('+')) {
                skip('-');
            }
            digits();
        }
        if (at == whole && at - from <= 18) {
            return Long.parseLong(text, from, at, 10);
        }
        return Double.parseDouble(text.substring(from, at));
    }

    private void digits() {
        int from = at;
        while (peek() >= '0' && peek() <= '9') {
            at++;
        }
        if (at == from) {
            throw bad();
        }
    }

    private Object word(String word, Object value) {
        if (!text.startsWith(word, at)) {
            throw bad();
        }
        at += word.length();
        return value;
    }

    private int among(String allowed, char c) {
        int index = allowed.indexOf(c);
        if (index < 0) {
            throw bad();
        }
        return index;
    }

    private void expect(char c) {
        if (!accept(c)) {
            throw bad();
        }
    }

    private boolean accept(char c) {
        skipSpace();
        return skip(c);
    }

    private boolean skip(char c) {
        if (peek() != c) {
            return false;
        }
        at++;
        return true;
    }

    private void skipSpace() {
        for (char c = peek(); c == ' ' || c == '\t' || c == '\r' || c == '\n'; c = peek()) {
            at++;
        }
    }

    private char take() {
        char c = peek();
        at++;
        return c;
    }

    /** Past the end this gives NUL, which is allowed nowhere. */
    private char peek() {
        return at < text.length() ? text.charAt(at) : '\0';
    }

    private IllegalArgumentException bad() {
        return new IllegalArgumentException("bad JSON near character " + at + " of " + quote(text));
    }
}
