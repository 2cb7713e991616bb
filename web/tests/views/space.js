import assert from "node:assert/strict";

import { drag, pageTest, pictureOf, settled, stagePoints, textOf } from "../pages.js";

/** The centre and radius of a disc of the coloured pixels, in the stage's units. Paper and walls are grey. */
function blob({ width, data }) {
  let [count, sumX, sumY] = [0, 0, 0];
  for (let i = 0; i < data.length / 4; i++) {
    if (Math.abs(data[4 * i] - data[4 * i + 2]) < 12) continue;
    count++;
    sumX += (i % width) + 0.5;
    sumY += Math.floor(i / width) + 0.5;
  }
  return [sumX / count, sumY / count, Math.sqrt(count / Math.PI)].map((value) => (value * 400) / width);
}

pageTest(
  "3D: the ball follows the pointer, and is scaled by depth",
  "index.html#/space",
  async (page) => {
    const at = await stagePoints(page, "ball-stage", 400);
    await page.mouse.move(...at(300, 140));
    for (const [key, presses, depth] of [
      ["ArrowUp", 0, 0],
      ["ArrowUp", 25, 250],
      ["ArrowDown", 30, -50],
    ]) {
      for (let i = 0; i < presses; i++) await page.keyboard.press(key);
      const scale = 250 / (250 + depth);
      assert.equal(await textOf(page, "ball-scale"), scale.toFixed(3));
      const expected = [200 + 100 * scale, 200 - 60 * scale, 36 * scale];
      blob(await pictureOf(page, "ball-stage")).forEach((value, i) =>
        assert.ok(Math.abs(value - expected[i]) < 1.5),
      );
    }
  },
  { reducedMotion: "reduce" },
);

pageTest("3D: the pointer sets the speed of the twenty balls", "index.html#/space", async (page) => {
  const at = await stagePoints(page, "orbit-stage", 400);
  for (const [x, speed] of [
    [300, 90],
    [100, -90],
    [200, 0],
  ]) {
    await page.mouse.move(...at(x, 200));
    await settled(page);
    assert.equal(await page.inputValue("#orbit-speed"), `${speed}`);
    const [first, second] = [await pictureOf(page, "orbit-stage"), await pictureOf(page, "orbit-stage")];
    assert.equal(first.data.equals(second.data), speed === 0);
    assert.ok(blob(first)[2] > 50);
  }
});

pageTest(
  "3D: the mesh turns, and a short focal length enlarges what is near",
  "index.html#/space",
  async (page) => {
    const at = await stagePoints(page, "mesh-stage", 400);
    const first = await pictureOf(page, "mesh-stage");
    assert.ok(new Set(first.data.filter((_, i) => i % 4 === 2)).size > 100, "it is shaded");
    await drag(page, at(200, 200), at(280, 230));
    const turned = await pictureOf(page, "mesh-stage");
    assert.ok(!turned.data.equals(first.data));
    await page.fill("#mesh-focal", "180");
    assert.ok(blob(await pictureOf(page, "mesh-stage"))[2] > 1.05 * blob(turned)[2]);
  },
  { reducedMotion: "reduce" },
);
