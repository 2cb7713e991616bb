// The WebAssembly build gives the same bits as the native one.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";

import { Batch, burn, draw, Raster, transformFromBounds } from "../dist/spanfill.js";
import { parseScene, randomScene, sharedPath, sharedScenes } from "../support/scenes.js";
import { assertSameBytes, compile, mask, polygonsOf, run, wktOf, write } from "./native.js";

const drawScene = compile("draw_scene");

function checkScene(path) {
  const { width, height, shapes } = parseScene(readFileSync(path, "utf8"));
  const native = run(drawScene, path).stdout;
  const [batch, raster, size] = [new Batch(shapes), new Raster(width, height), width * height * 4];
  ["exact", "fast", "none"].forEach((antialias, i) => {
    raster.clear();
    draw(raster, batch, { antialias });
    assertSameBytes(
      raster.pixels,
      native.subarray(i * size, (i + 1) * size),
      `${basename(path)}, ${antialias}`,
    );
  });
  batch.free();
  raster.free();
}

function checkMask({ name, wkt, size, bounds, pixels, merge = "replace", rule }) {
  const format = pixels === "fraction" ? "float32" : "uint8";
  const options = [
    "--size",
    size.join("x"),
    "--pixels",
    pixels,
    "--merge",
    merge,
    "--dtype",
    format,
    "--index",
  ];
  if (bounds) options.push("--bounds", bounds.join());
  if (rule) options.push("--rule", rule);
  const shapes = wkt.map(polygonsOf).map((polygons, i) => ({
    ...(rule ? { rings: polygons.flat(), rule } : { polygons }),
    value: i + 1,
  }));
  const raster = new Raster(...size, { format });
  burn(raster, shapes, { pixels, merge, transform: bounds && transformFromBounds(bounds, ...size) });
  assertSameBytes(raster.pixels, mask(write("case.wkt", wkt.join("\n")), ...options), name);
}

test("random scenes", () => {
  for (const [vertices, size] of [
    [3, 200],
    [10, 64],
    [40, 16],
    [300, 400],
  ])
    checkScene(write("random.scene", randomScene(3000 / vertices, vertices, size)));
});

test("random masks", () => {
  const wkt = parseScene(randomScene(40, 9, 150)).shapes.map(({ rings }) => wktOf(rings[0]));
  for (const pixels of ["center", "touched", "inside", "fraction", "coco"])
    for (const merge of ["replace", "max"])
      checkMask({ name: `${pixels}, ${merge}`, wkt, size: [500, 490], pixels, merge });
});

test("the real scenes", { skip: !sharedPath("scenes") }, () => sharedScenes().forEach(checkScene));

test("the mask cases", { skip: !sharedPath("cases/masks.json") }, () =>
  JSON.parse(readFileSync(sharedPath("cases/masks.json"), "utf8")).forEach(checkMask),
);
