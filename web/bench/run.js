// node bench/run.js [maze | SCENE...]: times the module beside Chromium's software canvas, and a drag in the maze.
import { readFileSync } from "node:fs";
import { basename } from "node:path";

import { launchChromium, pageAddress } from "../support/browser.js";
import { parseScene, randomScene, sharedScenes } from "../support/scenes.js";

/** @typedef {import("playwright-core").Browser} Browser */
/** @typedef {{name: string, read: () => string}} Source */

const MAZE_POLYGONS = 30;
const MAZE_FRAMES = 120;

/**
 * Runs in the page. Both engines get their shapes beforehand, and a frame is timed from a cleared picture to
 * finished pixels. They take turns, so that a busy machine slows both.
 * @param {{spanfill: typeof import("../src/spanfill.js"), scene: import("../support/scenes.js").Scene}} input
 * @returns {number[]} The least milliseconds for spanfill and for the canvas.
 */
function timeScene({ spanfill, scene: { width, height, shapes } }) {
  const raster = new spanfill.Raster(width, height);
  const batch = new spanfill.Batch(shapes);
  const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!canvas) throw new Error("there is no canvas");
  const paths = shapes.map(({ rings, rule, color }) => {
    const path = new Path2D();
    for (const ring of rings) ring.forEach(([x, y], i) => (i ? path.lineTo(x, y) : path.moveTo(x, y)));
    return {
      path,
      rule,
      style: `#${color.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`,
    };
  });
  // A canvas only records its calls until a pixel is read.
  const flush = () => canvas.getImageData(0, 0, 1, 1);
  const engines = [
    { clear: () => raster.clear(), frame: () => spanfill.draw(raster, batch) },
    {
      clear: () => (canvas.clearRect(0, 0, width, height), flush()),
      frame() {
        let current = "";
        for (const { path, rule, style } of paths) {
          if (style !== current) canvas.fillStyle = current = style;
          canvas.fill(path, rule);
        }
        flush();
      },
    },
  ];
  const least = engines.map(() => Infinity);
  for (let round = 0, end = performance.now() + 500; round < 4 || performance.now() < end; round++)
    engines.forEach(({ clear, frame }, i) => {
      clear();
      const start = performance.now();
      frame();
      least[i] = Math.min(least[i], performance.now() - start);
    });
  raster.free();
  batch.free();
  return least;
}

/**
 * @param {Browser} browser
 * @param {Source[]} sources
 */
async function benchScenes(browser, sources) {
  const page = await browser.newPage();
  const spanfill = await page.evaluateHandle(
    (source) => import(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))),
    readFileSync(new URL("../dist/spanfill.js", import.meta.url), "utf8"),
  );
  const row = (/** @type {string[]} */ ...cells) =>
    console.log(cells.map((cell, i) => (i ? cell.padStart(12) : cell.padEnd(16))).join(""));
  row("scene", "spanfill ms", "canvas ms", "speed");
  let logSum = 0;
  for (const { name, read } of sources) {
    const scene = await page.evaluateHandle(parseScene, read());
    const [ours, theirs] = await page.evaluate(timeScene, { spanfill, scene });
    await scene.dispose();
    row(name, ours.toFixed(1), theirs.toFixed(1), (theirs / ours).toFixed(2));
    logSum += Math.log(theirs / ours);
  }
  row("geometric mean", "", "", Math.exp(logSum / sources.length).toFixed(2));
  await page.close();
}

/** Runs in the page: notes how long each frame's script takes, with the style and layout that it causes. */
function timeFrames() {
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (callback) =>
    request((time) => {
      const start = performance.now();
      callback(time);
      document.body.getBoundingClientRect();
      performance.measure("frame", { start });
    });
}

/**
 * @param {Browser} browser
 * @param {number} deviceScaleFactor
 */
async function benchMaze(browser, deviceScaleFactor) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, deviceScaleFactor });
  await page.addInitScript(timeFrames);
  await page.goto(pageAddress("index.html#/maze"));
  await page.fill("#maze-count", `${MAZE_POLYGONS}`);
  await page.getByLabel(`Polygon ${MAZE_POLYGONS}`).hover();
  await page.mouse.down();
  await page.evaluate(() => performance.clearMeasures());
  for (let i = 0; i < MAZE_FRAMES; i++)
    await page.mouse.move(480 + 250 * Math.cos(i / 10), 500 + 150 * Math.sin(i / 10));
  const times = await page.evaluate(() =>
    performance.getEntriesByName("frame").map(({ duration }) => duration),
  );
  times.sort((a, b) => a - b);
  const [median, high, worst] = [0.5, 0.95, 1].map((part) =>
    times[Math.ceil(part * times.length) - 1].toFixed(1),
  );
  const size = await page.$eval("#maze canvas", (canvas) =>
    ["width", "height"].map((side) => canvas.getAttribute(side)),
  );
  console.log(
    `maze of ${MAZE_POLYGONS} at ${size.join(" x ")}, ${times.length} frames: median ${median} ms, 95% ${high}, worst ${worst}`,
  );
  await page.close();
}

/** @returns {Source[]} */
function ownScenes() {
  return [3, 10, 40].flatMap((vertices) =>
    [16, 64, 256].map((size) => ({
      name: `random${vertices}_${size}`,
      read: () => randomScene(1000, vertices, size),
    })),
  );
}

const words = process.argv.slice(2);
const files = (words.length ? words.filter((word) => word !== "maze") : sharedScenes()).map((path) => ({
  name: basename(path, ".scene"),
  read: () => readFileSync(path, "utf8"),
}));
const browser = await launchChromium();
try {
  console.log(`Chromium ${browser.version()}`);
  if (files.length || !words.length) await benchScenes(browser, files.length ? files : ownScenes());
  if (words.includes("maze") || !words.length)
    for (const density of [1, 2]) await benchMaze(browser, density);
} finally {
  await browser.close();
}
