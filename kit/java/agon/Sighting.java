package agon;

/** Another player in view: its id, and the place where it stands. */
public record Sighting(int id, Move place) {}
