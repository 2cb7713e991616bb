// Shapes, colours and transforms.
import { allocated, call, codeOf, copyIn, core, Resource, type Results, type Scope } from "./core.js";

/** x and y. Further numbers are ignored, so GeoJSON's positions will do. */
export type Point = readonly number[];
/** It closes itself. Any direction, repeated points and crossings are legal. */
export type Ring = readonly Point[];
/** Red, green, blue and optionally alpha, from 0 to 255, not premultiplied. */
export type Color = readonly number[];
export type Rule = "evenodd" | "nonzero";
/** Least x, least y, greatest x, greatest y. */
export type Box = readonly [number, number, number, number];

/**
 * a, b, c, d, e, f as on a canvas: x' = ax + cy + e and y' = bx + dy + f. Two more numbers, if given, are
 * first subtracted from x and y, so that a map's large coordinates cancel before they are scaled.
 */
export type Transform = readonly number[];

/** The rings of one polygon, or several polygons, which are united. */
export type Shape = ({ rings: readonly Ring[] } | { polygons: readonly (readonly Ring[])[] }) & {
  /** Selects the region from each polygon's rings. Default: "evenodd". */
  rule?: Rule;
  /** For `draw`. Default: opaque black. */
  color?: Color;
  /** For `burn`. Default: 1. */
  value?: number;
};

export type Shapes = readonly Shape[] | Batch;

/** @internal */
export function ruleCode(rule: Rule = "evenodd"): number {
  return codeOf(["evenodd", "nonzero"], rule);
}

/** 0xRRGGBBAA. @internal */
export function packColor(color: Color = [0, 0, 0]): number {
  const [red, green, blue, alpha = 255] = color;
  let packed = 0;
  for (const channel of [red, green, blue, alpha]) {
    if (!(typeof channel === "number" && channel >= 0 && channel <= 255))
      throw new RangeError(`a colour is three or four numbers from 0 to 255, not ${color}`);
    packed = packed * 256 + Math.round(channel);
  }
  return packed;
}

/** @internal */
export function borrowTransform(scope: Scope, transform: Transform | undefined): number {
  if (transform && transform.length !== 6 && transform.length !== 8)
    throw new RangeError(`a transform is six or eight numbers, not ${transform.length}`);
  return scope.doubles(transform && [...transform, 0, 0]);
}

/** Maps `bounds` onto a raster of `width` by `height` pixels, with north up. */
export function transformFromBounds(bounds: Box, width: number, height: number): Transform {
  const corners = [bounds[0], bounds[1], bounds[2], bounds[3]];
  const results = call((scope) => core.transform_from_bounds(scope.doubles(corners), width, height));
  return results.rest(() => results.next());
}

/** @internal */
export function readPolygons(results: Results): Point[][][] {
  return results.list(() => results.list(() => results.list(() => [results.next(), results.next()])));
}

/** Appends a shape in the form that batch_set() takes. */
function flatten(shape: Shape, coordinates: number[], layout: number[]): void {
  const polygons = "rings" in shape ? [shape.rings] : shape.polygons;
  let [rings, points] = [0, 0];
  layout.push(polygons.length);
  for (const polygon of polygons) layout.push((rings += polygon.length));
  for (const polygon of polygons) {
    for (const ring of polygon) {
      layout.push((points += ring.length));
      for (let i = 0; i < ring.length; i++) {
        const [x, y] = [ring[i][0], ring[i][1]];
        if (typeof x !== "number" || typeof y !== "number")
          throw new TypeError(`a point is an array of two numbers, not ${JSON.stringify(ring[i])}`);
        coordinates.push(x, y);
      }
    }
  }
}

function destroyBatch(blocks: number[], batch: number): void {
  core.batch_destroy(batch);
  for (const block of blocks) core.release(block);
}

/** Shapes copied into the module once, to be drawn many times. */
export class Batch extends Resource {
  constructor(shapes: readonly Shape[]) {
    const blocks: number[] = [];
    super(allocated(core.batch_create(shapes.length)), destroyBatch.bind(null, blocks));
    try {
      const coordinates: number[] = [];
      const layout: number[] = [];
      const starts = shapes.map((shape) => {
        const start = [coordinates.length * 8, layout.length * 4];
        flatten(shape, coordinates, layout);
        return start;
      });
      blocks.push(copyIn(Float64Array, coordinates));
      blocks.push(copyIn(Uint32Array, layout));
      shapes.forEach(({ rule, color, value = 1 }, index) => {
        const [points, ends] = [blocks[0] + starts[index][0], blocks[1] + starts[index][1]];
        core.batch_set(this.address, index, points, ends, ruleCode(rule), packColor(color), value);
      });
    } catch (error) {
      this.free();
      throw error;
    }
  }

  /** Indexes the shapes, so that a zoomed view or a small window costs only what lies near it. */
  prepare(): this {
    call(() => core.batch_prepare(this.address));
    return this;
  }
}

/** @internal */
export function borrowBatch(scope: Scope, shapes: Shapes): number {
  if (shapes instanceof Batch) return shapes.address;
  if (!Array.isArray(shapes)) throw new TypeError("expected an array of shapes, or a Batch");
  const batch = new Batch(shapes);
  scope.defer(() => batch.free());
  return batch.address;
}
