// Scenes for the tests and the benchmark, as the text of .scene files.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {{rule: "evenodd" | "nonzero", color: number[], rings: number[][][]}} SceneShape */
/** @typedef {{width: number, height: number, shapes: SceneShape[]}} Scene */

/**
 * @param {string} name
 * @returns {string | undefined} The path of some real data, which is kept outside the project.
 */
export function sharedPath(name) {
  const path = join(
    process.env.SPANFILL_SHARED ?? fileURLToPath(new URL("../../../shared", import.meta.url)),
    name,
  );
  return existsSync(path) ? path : undefined;
}

/** @returns {string[]} */
export function sharedScenes() {
  const folder = sharedPath("scenes");
  if (!folder) return [];
  return readdirSync(folder).flatMap((name) => (name.endsWith(".scene") ? [join(folder, name)] : []));
}

/**
 * Translucent polygons of random vertices, each within a box of `size` pixels.
 * @param {number} count
 * @param {number} vertices
 * @param {number} size
 * @returns {string}
 */
export function randomScene(count, vertices, size) {
  let seed = vertices * size;
  const below = (/** @type {number} */ limit) => ((seed = (seed * 48271) % 2147483647) / 2147483647) * limit;
  let text = "512 512\n";
  for (let i = 0; i < count; i++) {
    const corner = [below(512) - size / 2, below(512) - size / 2];
    const numbers = Array.from({ length: 2 * vertices }, (_, j) => (corner[j % 2] + below(size)).toFixed(3));
    const color = Math.floor(below(2 ** 24))
      .toString(16)
      .padStart(6, "0");
    text += `shape ${i % 2 ? "evenodd" : "nonzero"} ${color}a0 1\n${vertices} ${numbers.join(" ")}\n`;
  }
  return text;
}

/**
 * It uses nothing outside itself, so that the benchmark can send it to the browser.
 * @param {string} text
 * @returns {Scene}
 */
export function parseScene(text) {
  const words = text.trim().split(/\s+/);
  let at = 0;
  const number = () => Number(words[at++]);
  /** @type {Scene} */
  const scene = { width: number(), height: number(), shapes: [] };
  while (at < words.length) {
    const [keyword, rule, hex] = words.slice(at, (at += 3));
    if (keyword !== "shape" || (rule !== "evenodd" && rule !== "nonzero"))
      throw new Error(`expected a shape at word ${at - 2} of the scene`);
    const color = [0, 2, 4, 6].map((start) => parseInt(hex.slice(start, start + 2), 16));
    const rings = Array.from({ length: number() }, () =>
      Array.from({ length: number() }, () => [number(), number()]),
    );
    scene.shapes.push({ rule, color, rings });
  }
  return scene;
}
