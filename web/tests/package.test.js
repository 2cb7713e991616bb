// The module, and the package that `npm pack` makes of it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as spf from "../dist/spanfill.js";
import { root, run, scratch, spanfill, write } from "./native.js";

const square = (x, y, side) => ({
  rings: [
    [
      [x, y],
      [x + side, y],
      [x + side, y + side],
      [x, y + side],
    ],
  ],
});

test("the packed module installs, and the manual's example passes tsc and runs", () => {
  const [{ filename, version }] = JSON.parse(
    run("npm", "pack", "--json", "--ignore-scripts", join(root, "web")).stdout,
  );
  assert.ok(spanfill("--version").includes(version));
  write("package.json", '{"type": "module"}');
  run("npm", "install", "--offline", "--no-audit", join(scratch, filename));

  const example = readFileSync(join(root, "docs/web.md"), "utf8").match(/```js\n([^]*?)```/)[1];
  const promised = [...example.matchAll(/console\.log.*\/\/ (.*)/g)].map((match) => `${match[1]}\n`);
  assert.equal(run(process.execPath, write("example.js", example)).stdout.toString(), promised.join(""));
  const misuse = "// @ts-expect-error: a picture is not a mask\nburn(new Raster(1, 1), []);\n";
  const options = "--strict --noEmit --module nodenext --target es2022 --skipDefaultLibCheck".split(" ");
  run(join(root, "web/node_modules/.bin/tsc"), ...options, write("example.ts", example + misuse));
});

test("bad input throws, and leaves the module usable", () => {
  const picture = new spf.Raster(4, 4);
  const drawing = (shape, options) => () => spf.draw(picture, [{ ...square(0, 0, 4), ...shape }], options);
  assert.throws(drawing(square(NaN, 0, 1)), spf.SpanfillError);
  assert.throws(drawing({ rings: [[1, 2, 3, 4, 5, 6]] }), /a point is an array of two numbers/);
  assert.throws(drawing({ rule: "odd" }), /one of evenodd, nonzero/);
  assert.throws(drawing({ color: "red" }), /a colour is/);
  assert.throws(drawing({}, { transform: [1, 0] }), /six or eight/);
  assert.throws(() => spf.draw(picture, square(0, 0, 1)), /an array of shapes/);
  assert.throws(
    () => spf.burn(new spf.Raster(1, 1, { format: "uint8" }), [{ ...square(0, 0, 1), value: 256 }]),
    spf.SpanfillError,
  );
  assert.throws(() => spf.flood(picture, [4, 0]), spf.SpanfillError);
  assert.throws(() => new spf.Raster(2 ** 32 + 1, 1), RangeError);
  assert.throws(() => new spf.Raster(2 ** 16, 2 ** 16), /out of memory/);
  assert.throws(() => new spf.Path("M0 0L5 5 Lx"), /character 10/);
  assert.deepEqual(spf.flood(picture, [0, 0]).length, 4);
  picture.free();
  picture.free();
  assert.throws(() => picture.pixels, /freed/);
});

test("calls give back what they borrow, even when they fail", () => {
  const picture = new spf.Raster(8, 8);
  const shapes = Array.from({ length: 200 }, (_, i) => square(i, i, 3));
  const work = () => {
    spf.draw(picture, shapes);
    spf.layers(shapes);
    spf.drawPath(picture, "M0 0" + "l1 1".repeat(2000));
    assert.throws(() => spf.draw(picture, [...shapes, { rings: [], color: [] }]));
    assert.throws(() => spf.draw(picture, [...shapes, square(Infinity, 0, 1)]));
    return picture.pixels.buffer.byteLength;
  };
  const sizes = Array.from({ length: 100 }, work);
  assert.equal(sizes.at(-1), sizes[5]);
});

test("pictures are premultiplied, and can be had straight", () => {
  const picture = new spf.Raster(2, 1);
  spf.draw(picture, [{ ...square(0, 0, 1), color: [255, 0, 100, 51] }]);
  assert.deepEqual([...picture.pixels], [51, 0, 20, 51, 0, 0, 0, 0]);
  assert.deepEqual([...picture.straightPixels()], [255, 0, 100, 51, 0, 0, 0, 0]);
  picture.clear([255, 0, 100, 51]);
  assert.deepEqual([...picture.pixels], [51, 0, 20, 51, 51, 0, 20, 51]);
});

test("overlay and relate", () => {
  const [a, b] = [square(0, 0, 4), square(2, 2, 3)];
  const areas = ["intersection", "union", "difference", "xor"].map(
    (operation) => spf.overlay(operation, [a], [b]).area,
  );
  assert.deepEqual(areas, [4, 21, 12, 17]);
  const faces = spf.layers([a, b]).map(({ members, area }) => `${members}: ${area}`);
  assert.deepEqual(faces.sort(), ["0,1: 4", "0: 12", "1: 5"]);
  const relation = { intersects: true, overlaps: true, contains: true, within: false };
  assert.deepEqual(spf.relate(a, spf.overlay("intersection", [a], [b])), relation);
});
