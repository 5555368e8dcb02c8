import { members, moves, setOf } from "../lib/gather/game.js";

/**
 * Works out the meetings of a game of gather, of which the server gives only the starts and the moves.
 * @param {import("./types.js").Gather} gather
 * @returns {import("../lib/gather/game.js").Moves}
 */
export function withMeetings({ l, w, players, start, moves: turns }) {
  const digits = new Map(moves.map(([dx, dy], digit) => [3 * dy + dx, digit]));
  const held = start.map((_, i) => setOf([i + 1]));
  /** @type {import("../lib/gather/game.js").Meeting[]} */
  const meetings = [];
  let [places, steps] = [start, ""];

  /** @param {number} turn */
  function meet(turn) {
    /** @type {Map<number, number[]>} seats, by cell */
    const crowds = new Map();
    places.forEach(([x, y], seat) => crowds.get(y * l + x)?.push(seat) ?? crowds.set(y * l + x, [seat]));
    for (const seats of crowds.values()) {
      const units = seats.reduce((all, seat) => all | held[seat], 0n);
      if (seats.every((seat) => held[seat] === units)) continue;
      for (const seat of seats) held[seat] = units;
      meetings.push({ turn, cell: places[seats[0]], players: seats.map((seat) => seat + 1), units: members(units) });
    }
  }

  meet(0);
  turns?.forEach((turn, i) => {
    places = places.map(([x, y], seat) => [(x + turn[seat][0] + l) % l, (y + turn[seat][1] + w) % w]);
    steps += turn.map(([dx, dy]) => digits.get(3 * dy + dx)).join("");
    meet(i + 1);
  });
  return { n: start.length, l, w, players, start, steps, meetings };
}
