// Where cells lie on the plane. The unit is the distance between neighbours in a row.

/**
 * @typedef {[number, number]} Point
 * @typedef {object} Tiling
 * @property {(width: number, height: number) => Point} extent
 * @property {(x: number, y: number) => Point} centre
 * @property {(u: number, v: number) => Point} cellAt The cell may be off the lattice.
 * @property {Point[]} corners From a cell's centre.
 */

/** @type {Tiling} */
export const squares = {
  extent: (width, height) => [width, height],
  centre: (x, y) => [x + 0.5, y + 0.5],
  cellAt: (u, v) => [Math.floor(u), Math.floor(v)],
  corners: [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
};

const down = Math.sqrt(3) / 2;
const tip = down / 3;

/**
 * Each row lies half a cell right of the one above, so that the cells which
 * touch are those that play each other.
 * @type {Tiling}
 */
export const hexagons = {
  extent: (width, height) => [width + (height - 1) / 2, height * down + tip],
  centre: (x, y) => [x + y / 2 + 0.5, y * down + 2 * tip],
  cellAt(u, v) {
    const y = Math.floor(v / down);
    const x = Math.floor(u - y / 2);
    // The corners beside a hexagon's tip belong to the row above.
    const across = u - y / 2 - x - 0.5;
    const above = v - y * down < Math.abs(across) * 2 * tip;
    return [above && across > 0 ? x + 1 : x, above ? y - 1 : y];
  },
  corners: [[0, -2 * tip], [0.5, -tip], [0.5, tip], [0, 2 * tip], [-0.5, tip], [-0.5, -tip]],
};
