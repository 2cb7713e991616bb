import assert from "node:assert/strict";

import { assertSameBytes, readPng, write } from "../native.js";
import {
  colorAt,
  downloaded,
  drag,
  pageTest,
  PHONE,
  pictureOf,
  renderNatively,
  settled,
  stagePoints,
  textOf,
  touchDrag,
} from "../pages.js";

const BLUE = "#6c86f0";
const WHITE = "#ffffff";
const polygon = {
  type: "Polygon",
  coordinates: [
    [
      [0, 0],
      [40, 0],
      [0, 27],
    ],
    [
      [5, 5],
      [12, 5],
      [5, 12],
    ],
  ],
};
const feature = { type: "Feature", properties: null, geometry: polygon };

async function dropFile(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], fileName));
      return transfer;
    },
    [name, [...Buffer.from(content)]],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await page.waitForFunction((text) => document.querySelector("#file").textContent.includes(text), name);
}

async function pasteText(page, text) {
  await page.fill("#file-text", text);
  await page.click("#file-draw");
}

/** The picture once the view has paused, timed itself and closed its seams. */
async function restingPicture(page) {
  await settled(page);
  await page.waitForSelector("#file-canvas-time:has-text('ms')");
  return pictureOf(page, "file-stage");
}

function assertClose(picture, native) {
  assert.equal(picture.data.length, native.data.length);
  assert.ok(picture.data.every((value, i) => Math.abs(value - native.data[i]) <= 1));
}

pageTest("file: dropped GeoJSON is drawn as natively, timed and saved", "index.html#/fill", async (page) => {
  const text = JSON.stringify({ type: "FeatureCollection", features: [feature] });
  await dropFile(page, "field.geojson", text);
  await page.waitForSelector("#file canvas[width]");
  assert.equal(await textOf(page, "file-size"), "1 feature, 6 vertices");
  const picture = await restingPicture(page);
  const unit = 40 / (0.94 * picture.width);
  const [left, top] = [20 - 20 / 0.94, 13.5 + 13.5 / 0.94];
  const bounds = [left, top - picture.height * unit, left + picture.width * unit, top];
  assertClose(
    picture,
    renderNatively(
      write("field.geojson", text),
      picture,
      "--bounds",
      bounds.join(),
      "--fill",
      BLUE,
      "--background",
      WHITE,
    ),
  );

  for (const id of ["file-time", "file-canvas-time"]) assert.match(await textOf(page, id), /^\d+\.\d ms$/);
  assertSameBytes(readPng(await downloaded(page, "#file-save")).data, picture.data, "the saved PNG");
});

pageTest("file: GeoJSON as people save it gives the same picture", "index.html#/file", async (page) => {
  await page.setInputFiles("#file-open", write("plain.json", JSON.stringify(polygon)));
  await page.waitForSelector("#file-name:has-text('plain.json')");
  const plain = await restingPicture(page);
  const point = { type: "Point", coordinates: [99, 99] };
  const lines = [feature, { type: "Feature", geometry: null }, point].map((value) => JSON.stringify(value));
  for (const [name, content] of Object.entries({
    "bom.json": `\uFEFF${JSON.stringify(feature, null, 2).replaceAll("\n", "\r\n")}`,
    "utf-16.json": Buffer.from(`\uFEFF${lines[0]}`, "utf16le"),
    "collection.json": JSON.stringify({ type: "GeometryCollection", geometries: [point, polygon] }),
    "array.json": `[${lines}]`.toLowerCase(),
    "records.json": lines.map((line) => `\x1e${line}\n`).join(""),
    "lines.geojsonl": `${lines.join("\r\n")}\r\n\r\n`,
  })) {
    await dropFile(page, name, content);
    assert.equal(await textOf(page, "file-name"), name);
    assertSameBytes((await restingPicture(page)).data, plain.data, name);
  }
  assert.match(await textOf(page, "file-note"), /1 point or line/);
});

pageTest(
  "file: a bad file gets a message, as text, and leaves the drawing",
  "index.html#/file",
  async (page) => {
    const before = await pictureOf(page, "file-stage");
    const markup = "<img src=x onerror=alert(1)>";
    for (const [name, content, cause] of [
      ["empty.json", "", "it is empty"],
      ["cut.json", JSON.stringify(feature).slice(0, -9), "JSON"],
      [
        "huge.json",
        '{"type":"Polygon","coordinates":[[[0,0],[1e999,1],[1,0]]]}',
        "$.coordinates[0][1] is not a pair",
      ],
      ["deep.json", "[".repeat(5000) + "]".repeat(5000), "nested more than 100"],
      ["second.geojsonl", `${JSON.stringify(feature)}\n{oops`, "line 2"],
      ["points.json", '{"type":"Point","coordinates":[1,2]}', "nothing with an area"],
      ["photo.png", Buffer.from([137, 80, 78, 71, 0, 255]), "neither GeoJSON"],
      ["path.txt", "M0 0H9V9 L oops", "character 10"],
      [markup, JSON.stringify({ type: markup }), `its type is "${markup}"`],
    ]) {
      await dropFile(page, name, content);
      const message = await textOf(page, "file-error");
      assert.ok(message.includes(name) && message.includes(cause), message);
    }
    await page.click("#file-fit");
    assertSameBytes((await pictureOf(page, "file-stage")).data, before.data, "the last drawing");
    await dropFile(page, `${markup}.json`, JSON.stringify(feature));
    assert.equal(await textOf(page, "file-error"), "");
    assert.equal(await page.locator("img").count(), 0);
  },
);

pageTest(
  "file: pasted path data is drawn as natively, and pans and zooms",
  "index.html#/file",
  async (page) => {
    const data = "M0 0H400V270H0Z M100 135a60 60 0 0 1 120 0a60 60 0 0 1-120 0";
    await pasteText(page, data);
    const picture = await pictureOf(page, "file-stage");
    const scale = (0.94 * picture.width) / 400;
    const fit = `translate(${picture.width / 2} ${(picture.width * 270) / 800}) scale(${scale}) translate(-200 -135)`;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${picture.width}" height="${picture.height}">
    <path transform="${fit}" fill="${BLUE}" fill-rule="evenodd" d="${data}"/></svg>`;
    assertClose(picture, renderNatively(write("path.svg", svg), picture, "--background", WHITE));

    const colorOn = async (x, y) =>
      colorAt(await pictureOf(page, "file-stage"), ...[x, y].map((v) => (v * picture.width) / 800));
    const at = await stagePoints(page, "file-stage", 800);
    assert.deepEqual([await colorOn(325, 270), await colorOn(625, 270)], [WHITE, BLUE]);
    await drag(page, at(100, 270), at(400, 270));
    assert.deepEqual(
      [await colorOn(325, 270), await colorOn(625, 270), await colorOn(625, 100)],
      [BLUE, WHITE, BLUE],
    );
    await page.mouse.move(...at(625, 270));
    await page.mouse.wheel(0, -300);
    await page.waitForSelector("#file-zoom:text-is('2×')");
    assert.equal(await colorOn(625, 100), WHITE);
    await page.keyboard.press("0");
    assertSameBytes((await pictureOf(page, "file-stage")).data, picture.data, "fitted again");
    await page.click("#file-rule [value=nonzero]");
    assert.equal(await colorOn(325, 270), BLUE);
  },
);

pageTest(
  "file: two fingers zoom",
  "index.html#/file",
  async (page) => {
    const at = await stagePoints(page, "file-stage", 800);
    await touchDrag(page, [at(300, 270), at(100, 270)], [at(500, 270), at(700, 270)]);
    assert.equal(await textOf(page, "file-zoom"), "3×");
  },
  PHONE,
);

pageTest("file: an edge over 180 degrees waits for a choice", "index.html#/file", async (page) => {
  const coordinates = [
    [
      [170, -60],
      [-170, -60],
      [-170, 60],
      [170, 60],
    ],
  ];
  await dropFile(page, "pacific.json", JSON.stringify({ type: "Polygon", coordinates }));
  assert.match(await textOf(page, "file-error"), /in 1 feature, an edge spans over 180°/);
  assert.equal(await textOf(page, "file-name"), "A spirograph");
  for (const [way, middle] of [
    ["wrap", WHITE],
    ["straight", BLUE],
  ]) {
    await page.click(`#file-${way}`);
    const picture = await pictureOf(page, "file-stage");
    const colors = [0.04, 0.5, 0.96].map((part) =>
      colorAt(picture, part * picture.width, picture.height / 2),
    );
    assert.deepEqual(colors, [BLUE, middle, BLUE]);
  }
});
