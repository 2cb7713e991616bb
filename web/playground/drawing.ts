// What the file view shows: GeoJSON or path data, which the library and the browser's canvas can each draw.
import {
  Batch,
  type Box,
  type Color,
  draw,
  drawPath,
  Path,
  type Point,
  type Raster,
  type Rule,
  type Transform,
  wrapAntimeridian,
} from "../src/spanfill.js";
import { counted, formatColor } from "./dom.js";
import { readGeoJson } from "./geojson.js";

export interface Drawing {
  box: Box;
  yDown: boolean;
  size: string;
  note: string;
  /** Without `seamless`, it does the same job as the canvas, shape by shape. */
  draw(raster: Raster, transform: Transform, rule: Rule, seamless: boolean): void;
  /** Only for timing. The canvas has the transform already. */
  drawOnCanvas(canvas: OffscreenCanvasRenderingContext2D, rule: Rule): void;
  free(): void;
}

/** How to take an edge that spans over 180 degrees of longitude. */
export type Antimeridian = "wrap" | "straight";

/** The text has such edges, and nobody has said how to take them. */
export class AmbiguousEdges extends Error {}

const COLORS: Color[] = [
  [108, 134, 240],
  [245, 158, 66],
  [60, 182, 138],
  [232, 100, 140],
  [160, 120, 225],
  [80, 180, 220],
  [225, 195, 80],
];

function checkBox([left, top, right, bottom]: Box): void {
  if (!(right > left && bottom > top)) throw new Error("it has nothing with an area");
  const side = Math.max(right - left, bottom - top);
  if (side > 1e290 || side < 1e-290) throw new Error(`its size, ${side}, is too extreme to show`);
}

function pathDrawing(data: string): Drawing {
  const path = new Path(data);
  checkBox(path.box);
  const forCanvas = new Path2D(data);
  return {
    box: path.box,
    yDown: true,
    size: `1 path, ${counted(path.pointCount, "point")}`,
    note: "",
    draw: (raster, transform, rule) => drawPath(raster, path, { transform, rule, color: COLORS[0] }),
    drawOnCanvas(canvas, rule) {
      canvas.fillStyle = formatColor(COLORS[0]);
      canvas.fill(forCanvas, rule);
    },
    free: () => path.free(),
  };
}

function boxOf(rings: Point[][]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const ring of rings)
    for (const [x, y] of ring)
      [left, top, right, bottom] = [
        Math.min(left, x),
        Math.min(top, y),
        Math.max(right, x),
        Math.max(bottom, y),
      ];
  return [left, top, right, bottom];
}

function settleAntimeridian(features: Point[][][][], choice: Antimeridian | undefined): Point[][][][] {
  const inDegrees = boxOf(features.flat(2)).every((value, i) => Math.abs(value) <= (i % 2 ? 91 : 181));
  if (!inDegrees || choice === "straight") return features;
  const wrapped = wrapAntimeridian(features.map((polygons) => ({ polygons })));
  if (wrapped.size && !choice)
    throw new AmbiguousEdges(
      `in ${counted(wrapped.size, "feature")}, an edge spans over 180° of longitude, and may mean either way round.`,
    );
  return features.map((polygons, i) => wrapped.get(i) ?? polygons);
}

function canvasPath(rings: Point[][]): Path2D {
  const path = new Path2D();
  for (const ring of rings) ring.forEach(([x, y], i) => (i ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}

function mapDrawing(text: string, antimeridian: Antimeridian | undefined): Drawing {
  const { features: written, skipped, yDown } = readGeoJson(text);
  const features = yDown ? written : settleAntimeridian(written, antimeridian);
  const rings = features.flat(2);
  const box = boxOf(rings);
  checkBox(box);
  const shapes = features.map((polygons, i) => ({ polygons, color: COLORS[i % COLORS.length] }));
  const batch = new Batch(shapes).prepare();
  const forCanvas = shapes.map(({ polygons, color }) => ({
    path: canvasPath(polygons.flat()),
    style: formatColor(color),
  }));

  const vertices = rings.reduce((sum, ring) => sum + ring.length, 0);
  return {
    box,
    yDown,
    size: `${counted(features.length, "feature")}, ${counted(vertices, "vertex", "vertices")}`,
    note: skipped
      ? `Skipped, for having no area: ${counted(skipped, "point or line", "points or lines")}.`
      : "",
    draw: (raster, transform, _rule, seamless) => draw(raster, batch, { transform, seamless }),
    drawOnCanvas(canvas) {
      for (const { path, style } of forCanvas) {
        canvas.fillStyle = style;
        canvas.fill(path, "evenodd");
      }
    },
    free: () => batch.free(),
  };
}

/** Throws an error that says what is wrong with the text, and where. */
export function readDrawing(text: string, antimeridian?: Antimeridian): Drawing {
  const content = text.replace(/^\uFEFF/, "");
  const first = content.trimStart().charAt(0);
  if (!first) throw new Error("it is empty");
  if ("{[\x1e".includes(first)) return mapDrawing(content, antimeridian);
  if ("Mm".includes(first)) return pathDrawing(content);
  throw new Error("it is neither GeoJSON, which starts with { or [, nor path data, which starts with M");
}
