// The 3D view's model: a tube round a trefoil knot.
import type { Mesh } from "../src/spanfill.js";
import { TURN } from "./figures.js";

const ALONG = 120;
const AROUND = 16;
const SIZE = 40;
const THICKNESS = 23;

function centre(t: number): number[] {
  const radius = SIZE * (2 + Math.cos(3 * t));
  return [radius * Math.cos(2 * t), radius * Math.sin(2 * t), SIZE * Math.sin(3 * t)];
}

function unitCross([ax, ay, az]: number[], [bx, by, bz]: number[]): number[] {
  const product = [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
  return product.map((value) => value / Math.hypot(...product));
}

export function knot(): Mesh {
  const [vertices, normals, triangles]: number[][] = [[], [], []];
  const vertex = (i: number, j: number): number => (i % ALONG) * AROUND + (j % AROUND);
  for (let i = 0; i < ALONG; i++) {
    const here = centre((i * TURN) / ALONG);
    const tangent = centre((i * TURN) / ALONG + 0.001).map((value, axis) => value - here[axis]);
    // The curve never runs along z, so this frame never flips.
    const side = unitCross(tangent, [0, 0, 1]);
    const up = unitCross(tangent, side);
    for (let j = 0; j < AROUND; j++) {
      const angle = (j * TURN) / AROUND;
      const normal = side.map((value, axis) => value * Math.cos(angle) + up[axis] * Math.sin(angle));
      normals.push(...normal);
      vertices.push(...here.map((value, axis) => value + THICKNESS * normal[axis]));
      triangles.push(vertex(i, j), vertex(i + 1, j + 1), vertex(i + 1, j));
      triangles.push(vertex(i, j), vertex(i, j + 1), vertex(i + 1, j + 1));
    }
  }
  return { vertices, normals, triangles };
}
