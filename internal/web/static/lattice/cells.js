// The cells on screen, and the forms in which they travel.

/** @import { Look } from "./connection.js" */

export class Cells {
  /** @param {Look} look */
  constructor(look) {
    this.look = look;
    /** Each cell's place in `look.colors`, in reading order. */
    this.colors = new Uint8Array(look.width * look.height);
  }

  /** @param {Uint8Array} frame */
  unpack(frame) {
    const { colors, look: { bits } } = this;
    const mask = (1 << bits) - 1;
    for (let i = 0, bit = 0; i < colors.length; i++, bit += bits) colors[i] = (frame[bit >> 3] >> (bit & 7)) & mask;
  }

  /** @param {number} x @param {number} y */
  has(x, y) {
    return x >= 0 && x < this.look.width && y >= 0 && y < this.look.height;
  }

  /** @param {number} x @param {number} y */
  strategy(x, y) {
    const color = this.colors[y * this.look.width + x];
    return this.look.named ? color : color & 1;
  }

  /** @param {number} x @param {number} y @param {number} strategy */
  paint(x, y, strategy) {
    if (this.has(x, y)) this.colors[y * this.look.width + x] = colorOf(this.look, strategy);
  }

  /** @param {number} strategy */
  flood(strategy) {
    this.colors.fill(colorOf(this.look, strategy));
  }

  /** Returns the cells as a pattern file in Golly's RLE. */
  toRLE() {
    const { width, height, strategies } = this.look;
    const letters = strategies.length > 2 ? ".ABCDEFG" : "bo";
    const rows = [];
    let defectors = 0;
    for (let y = 0; y < height; y++) {
      let row = "";
      for (let x = 0, end = 0; x < width; x = end) {
        const strategy = this.strategy(x, y);
        while (end < width && this.strategy(end, y) === strategy) end++;
        if (strategy === 1) defectors += end - x;
        if (strategy > 0 || end < width) row += (end - x > 1 ? end - x : "") + letters[strategy];
      }
      rows.push(row);
    }
    const background = 2 * defectors > width * height ? "#C background: D\n" : "";
    return `${background}x = ${width}, y = ${height}\n${rows.join("$")}!\n`;
  }
}

/**
 * Returns the place in `look.colors` of a cell that has kept a strategy.
 * @param {Look} look @param {number} strategy
 */
export function colorOf(look, strategy) {
  return look.named ? strategy : 3 * strategy;
}

/**
 * Returns black or white, whichever reads better on a colour such as "#1a2b3c".
 * @param {string} color
 */
export function textColorOn(color) {
  const [r, g, b] = [1, 3, 5].map((i) => (parseInt(color.slice(i, i + 2), 16) / 255) ** 2.2);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.18 ? "#000" : "#fff";
}

/**
 * Returns a pattern file as the address and the server take it: deflated, in base64url.
 * @param {Blob} file
 */
export async function pack(file) {
  const deflated = await new Response(file.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const text = Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join("");
  return btoa(text).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Undoes `pack`. @param {string} packed */
export function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).blob();
}
