package agon;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads lines of JSON with the kit's reader, and writes each again, or "refused". */
final class JsonEcho {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            try {
                System.out.println(write(Json.parse(line)));
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage().startsWith("bad JSON") ? "refused" : e);
            }
        }
    }

    private static String write(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream().map(e -> write(e.getKey()) + ":" + write(e.getValue())).collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(JsonEcho::write).collect(Collectors.joining(",", "[", "]"));
        }
        return value instanceof String text ? Json.quote(text) : String.valueOf(value);
    }
}
