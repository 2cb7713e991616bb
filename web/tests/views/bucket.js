import assert from "node:assert/strict";

import { assertSameBytes, readPng, spanfill, writePng } from "../native.js";
import { colorAt, drag, pageTest, pictureOf, stagePoints, textOf, themeColors } from "../pages.js";

function finished(page) {
  return page.waitForFunction(() =>
    /^([1-9]\d*) of \1$/.test(document.querySelector("#bucket-spans").textContent),
  );
}

pageTest("bucket: each kind of fill is the native program's", "index.html#/bucket", async (page) => {
  const [ink] = await themeColors(page, "ink");
  await page.fill("#bucket-speed", "400");
  const at = await stagePoints(page, "bucket-stage", 120);
  const counts = [];
  for (const [tool, connectivity, color, seed] of [
    ["flood", 4, "#6c86f0", [92, 24]],
    ["flood", 4, "#3cb68a", [76, 60]],
    ["flood", 8, "#f59e42", [92, 24]],
    ["boundary", 8, "#e8648c", [92, 24]],
  ]) {
    const before = writePng("before.png", await pictureOf(page, "bucket-stage"));
    for (const value of [tool, connectivity, color]) await page.click(`#bucket [value="${value}"]`);
    await page.mouse.click(...at(seed[0] + 0.5, seed[1] + 0.5));
    assert.equal(await textOf(page, "bucket-seed"), seed.join(", "));
    await finished(page);
    const options = ["--at", seed.join(), "--fill", color, "--connectivity", connectivity];
    spanfill(
      "flood",
      before,
      "-o",
      "after.png",
      ...options,
      ...(tool === "boundary" ? ["--boundary", ink] : []),
    );
    const { data } = readPng("after.png");
    assertSameBytes((await pictureOf(page, "bucket-stage")).data, data, `${tool} ${connectivity}`);
    counts.push(
      data
        .toString("hex")
        .match(/.{8}/g)
        .filter((pixel) => `#${pixel}` === `${color}ff`).length,
    );
    assert.equal(await textOf(page, "bucket-pixels"), `${counts.at(-1)}`);
  }
  assert.ok(counts[3] > 5 * counts[0], "eight neighbours leak through the diamond");
});

pageTest("bucket: lines fence a fill, which grows from its seed", "index.html#/bucket", async (page) => {
  const [ink, paper] = await themeColors(page, "ink", "paper");
  await page.click("#bucket-clear");
  await page.fill("#bucket-speed", "5");
  const at = await stagePoints(page, "bucket-stage", 120);
  await drag(page, at(30.5, 0.5), at(30.5, 79.5));
  await page.mouse.click(...at(10.5, 40.5));
  await page.waitForFunction(() => /^[1-9] of 80$/.test(document.querySelector("#bucket-spans").textContent));
  const early = await pictureOf(page, "bucket-stage");
  assert.deepEqual(
    [colorAt(early, 0, 40), colorAt(early, 30, 40), colorAt(early, 0, 0)],
    ["#6c86f0", ink, paper],
  );
  await page.fill("#bucket-speed", "400");
  await finished(page);
  assert.equal(await textOf(page, "bucket-pixels"), `${30 * 80}`);

  await page.click("#bucket-undo");
  await page.focus("#bucket canvas");
  await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("ArrowDown");
  assert.equal(colorAt(await pictureOf(page, "bucket-stage"), 0, 40), paper);
  await page.keyboard.press("Enter");
  await finished(page);
  assert.equal(await textOf(page, "bucket-pixels"), `${30 * 80 - 2}`);
});
