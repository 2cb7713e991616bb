import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { overlay } from "../../dist/spanfill.js";
import { mask, spanfill, wktOf, write } from "../native.js";
import {
  colorAt,
  downloaded,
  drag,
  pageTest,
  PHONE,
  pictureOf,
  renderNatively,
  settled,
  textOf,
  themeColors,
  touchDrag,
} from "../pages.js";

async function middleOf(locator) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Exports the maze, and rebuilds each polygon's outline from the faces that it covers. */
async function exported(page) {
  const svg = readFileSync(await downloaded(page, "#maze-export"), "utf8");
  const faces = [...svg.matchAll(/data-members="(.*?)" d="(.*?)"/g)].map(([, members, data]) => ({
    members: members.split(" ").map(Number),
    rings: data.match(/[^MZ]+/g).map((ring) => ring.split("L").map((point) => point.split(" ").map(Number))),
  }));
  const outlines = Array.from({ length: Number(await page.inputValue("#maze-count")) }, (_, i) => {
    const own = faces.filter(({ members }) => members.includes(i + 1));
    return overlay("union", own, []).polygons[0][0];
  });
  return { svg, faces, outlines };
}

pageTest(
  "maze: pixels, pairs and the SVG agree with the native program",
  "index.html#/maze",
  async (page) => {
    const picture = await pictureOf(page, "maze-stage");
    const [paper, odd, even] = await themeColors(page, "paper", "fill", "warm");
    const { svg, faces, outlines } = await exported(page);
    const oddFaces = faces.filter(({ members }) => members.length % 2).length;
    assert.equal(await textOf(page, "maze-odd"), `${oddFaces}`);
    assert.equal(await textOf(page, "maze-even"), `${faces.length - oddFaces}`);

    const scaled = outlines.map((ring) =>
      wktOf(ring.map((point) => point.map((v) => (v * picture.width) / 800))),
    );
    const burn = (pixels) =>
      mask(
        write("maze.wkt", scaled.join("\n")),
        "--size",
        `${picture.width}x${picture.height}`,
        "--merge",
        "add",
        "--pixels",
        pixels,
      );
    const [inside, touched] = [burn("inside"), burn("touched")];
    const colorFor = (depth) => (depth ? (depth % 2 ? odd : even) : paper);
    // Pixels near an edge are left out, since the selected polygon has an outline.
    const near = [-2, 0, 2].flatMap((dy) => [-2, 0, 2].map((dx) => dy * picture.width + dx));
    const clear = [...inside.keys()].filter(
      (i) =>
        i % 7 === 0 &&
        near.every((step) => inside[i + step] === touched[i + step] && inside[i + step] === inside[i]),
    );
    assert.ok(clear.filter((i) => inside[i] > 1).length > 1000);
    const fromSvg = renderNatively(write("maze.svg", svg), picture, "--background", paper);
    for (const i of clear) {
      assert.equal(colorAt(picture, i, 0), colorFor(inside[i]));
      assert.equal(colorAt(fromSvg, i, 0), colorFor(inside[i]));
    }

    const files = outlines.map((ring, i) => write(`piece-${i}.wkt`, wktOf(ring)));
    const pairs = files.flatMap((a, i) =>
      files.flatMap((b, j) =>
        i < j && JSON.parse(spanfill("relate", a, b)).intersects ? [`${i + 1}·${j + 1}`] : [],
      ),
    );
    assert.deepEqual(await page.locator("#maze-pairs li").allTextContents(), pairs);
  },
);

pageTest(
  "maze: it is rebuilt during a drag, and polygons turn, come and go",
  "index.html#/maze",
  async (page) => {
    let last = await pictureOf(page, "maze-stage");
    const assertChanged = async () => {
      const next = await pictureOf(page, "maze-stage");
      assert.ok(!next.data.equals(last.data));
      last = next;
    };
    const [x, y] = await middleOf(page.getByLabel("Polygon 1", { exact: true }));
    const pairs = await textOf(page, "maze-pairs");
    await page.mouse.move(x + 20, y);
    await page.mouse.down();
    await page.mouse.move(60, 300);
    await assertChanged();
    assert.notEqual(await textOf(page, "maze-pairs"), pairs);
    await page.mouse.move(x + 20, y);
    assert.equal(await textOf(page, "maze-pairs"), pairs);
    await page.mouse.up();
    await assertChanged();

    await drag(page, await middleOf(page.getByLabel("Turn", { exact: true })), [x + 30, y + 41]);
    await assertChanged();
    const [turnX, turnY] = await middleOf(page.getByLabel("Turn", { exact: true }));
    assert.ok(Math.abs(Math.atan2(turnY - y, turnX - x) - Math.atan2(41, 30)) < 0.03);
    await page.getByLabel("Polygon 2").focus();
    await assertChanged();
    for (const key of ["q", "ArrowLeft", "Delete"]) {
      await page.keyboard.press(key);
      await assertChanged();
    }
    assert.equal(await page.locator("#maze .tag").count(), 8);
    await page.fill("#maze-count", "60");
    await page.click("#maze-add");
    await settled(page);
    assert.equal(await page.locator("#maze .tag").count(), 61);
  },
);

pageTest(
  "maze: a finger drags a polygon",
  "index.html#/maze",
  async (page) => {
    const tag = page.getByLabel("Polygon 3");
    const [x, y] = await middleOf(tag);
    await touchDrag(page, [
      [x, y],
      [x + 25, y - 20],
    ]);
    const [movedX, movedY] = await middleOf(tag);
    assert.ok(Math.hypot(movedX - x - 25, movedY - y + 20) < 1);
  },
  PHONE,
);
