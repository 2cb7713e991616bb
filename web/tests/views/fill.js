import assert from "node:assert/strict";

import { assertSameBytes, mask, polygonsOf, spanfill, wktOf, write } from "../native.js";
import {
  drag,
  pageTest,
  PHONE,
  pictureOf,
  renderNatively,
  stagePoints,
  textOf,
  themeColors,
  touchDrag,
} from "../pages.js";

async function ringOn(page) {
  return polygonsOf(await textOf(page, "fill-wkt"))[0][0].slice(0, -1);
}

async function checkAgainstNative(page) {
  const ring = await ringOn(page);
  const [fill, paper] = await themeColors(page, "fill", "paper");
  for (const rule of ["evenodd", "nonzero"]) {
    const picture = await pictureOf(page, `fill-${rule}`);
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${picture.width}" height="${picture.height}">
      <polygon transform="scale(${picture.width / 400})" fill="${fill}" fill-rule="${rule}" points="${ring}"/></svg>`;
    const native = renderNatively(write("fill.svg", svg), picture, "--background", paper);
    assertSameBytes(picture.data, native.data, rule);
  }
  const info = spanfill("info", write("fill.wkt", wktOf(ring)), "--json");
  assert.equal(await textOf(page, "fill-kind"), info.match(/"kind": *"(.*?)"/)[1]);
}

pageTest("fill: each preset has the native program's pixels and kind", "index.html#/fill", async (page) => {
  await page.uncheck("#fill-outline");
  for (const [preset, kind] of Object.entries({
    convex: "convex",
    concave: "concave",
    star: "self-intersecting",
  })) {
    await page.click(`#fill-preset [value=${preset}]`);
    assert.equal(await textOf(page, "fill-kind"), kind);
    await checkAgainstNative(page);
  }
});

pageTest("fill: vertices are dragged, added and deleted", "index.html#/fill", async (page) => {
  await page.uncheck("#fill-outline");
  const at = await stagePoints(page, "fill-nonzero", 400);
  const ring = await ringOn(page);
  await drag(page, at(...ring[0]), at(150, 30));
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Shift+ArrowDown");
  ring[0] = [151, 35];
  assert.deepEqual(await ringOn(page), ring);

  await page.mouse.dblclick(...at(210.5, 70.5));
  assert.deepEqual(await ringOn(page), [...ring.slice(0, 3), [210, 70], ...ring.slice(3)]);
  await checkAgainstNative(page);
  await page.mouse.dblclick(...at(210.5, 70.5));
  assert.deepEqual(await ringOn(page), ring);

  await page.click("#fill-add");
  assert.equal(await textOf(page, "fill-count"), "6");
  await page.click("#fill-delete");
  assert.deepEqual(await ringOn(page), ring);
  await page.getByLabel("Vertex 1").first().focus();
  for (let i = 0; i < 4; i++) await page.keyboard.press("Delete");
  assert.deepEqual(await ringOn(page), ring.slice(2));
});

pageTest(
  "fill: the winding number and the magnifier follow the pointer",
  "index.html#/fill",
  async (page) => {
    const values = async (lens) => (await page.locator(`#lens-${lens} span`).allTextContents()).map(Number);
    const [x, y] = (await textOf(page, "fill-pixel")).split(",").map(Number);
    const input = write("fill.wkt", await textOf(page, "fill-wkt"));
    const window = ["--size", "400x260", "--window", [x - 2, y - 2, 5, 5].join()];
    const fractions = mask(input, ...window, "--pixels", "fraction");
    (await values("exact")).forEach((value, i) =>
      assert.ok(Math.abs(value - 255 * fractions.readFloatLE(4 * i)) <= 1),
    );
    assert.deepEqual(await values("center"), [...mask(input, ...window, "--value", 255)]);
    assert.ok(Math.abs((await values("fast"))[12] - (await values("exact"))[12]) > 30);
    assert.ok(await page.locator("#lens-fast .differs").count());

    const at = await stagePoints(page, "fill-evenodd", 400);
    for (const [winding, point] of [
      [20, 20],
      [198, 60],
      [200, 140],
    ].entries()) {
      await page.mouse.move(...at(point[0] + 0.5, point[1] + 0.5));
      assert.equal(await textOf(page, "fill-pixel"), point.join(", "));
      assert.equal(await textOf(page, "fill-winding"), `${winding}`);
    }
    assert.equal(await textOf(page, "fill-evenodd-says"), "winding 2 is outside");
    assert.equal(await textOf(page, "fill-nonzero-says"), "winding 2 is inside");
    await page.click("#fill-worst");
    assert.equal(await textOf(page, "fill-pixel"), `${x}, ${y}`);
  },
);

pageTest(
  "fill: a finger drags a vertex",
  "index.html#/fill",
  async (page) => {
    const at = await stagePoints(page, "fill-evenodd", 400);
    await touchDrag(page, [at(...(await ringOn(page))[0]), at(120, 60)]);
    assert.deepEqual((await ringOn(page))[0], [120, 60]);
  },
  PHONE,
);
