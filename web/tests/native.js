// The native program, which the tests take as the truth.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { PNG } from "pngjs";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const build = resolve(root, process.env.SPANFILL_BUILD ?? "build");
export const scratch = mkdtempSync(join(tmpdir(), "spanfill-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function run(program, ...words) {
  const result = spawnSync(program, words.map(String), { cwd: scratch, maxBuffer: 2 ** 30 });
  assert.equal(
    result.status,
    0,
    `${program} ${words.join(" ")}: ${result.error ?? result.stderr + result.stdout}`,
  );
  return result;
}

export function spanfill(...words) {
  return run(join(build, "spanfill"), ...words).stdout.toString();
}

/** Builds one of the C programs in this folder on the native library, and gives its path. */
export function compile(name) {
  const sources = [`web/tests/${name}.c`, "tests/support/scene.c", "tests/support/memory.c"];
  const headers = ["include", "tests"].map((folder) => `-I${join(root, folder)}`);
  const inputs = [...sources.map((source) => join(root, source)), join(build, "libspanfill.a")];
  run("cc", "-O1", ...headers, ...inputs, "-lm", "-pthread", "-o", name);
  return join(scratch, name);
}

export function write(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

export function wktOf(ring) {
  return `POLYGON ((${[...ring, ring[0]].map((point) => point.join(" ")).join(", ")}))`;
}

/** The polygons of a POLYGON or MULTIPOLYGON. */
export function polygonsOf(wkt) {
  const json = wkt
    .slice(wkt.indexOf("("))
    .replace(/([^\s(),]+) +([^\s(),]+)/g, (_, x, y) => `[${Number(x)},${Number(y)}]`)
    .replaceAll("(", "[")
    .replaceAll(")", "]");
  return wkt.startsWith("MULTI") ? JSON.parse(json) : [JSON.parse(json)];
}

export function readPng(path) {
  return PNG.sync.read(readFileSync(resolve(scratch, path)));
}

export function writePng(name, picture) {
  return write(name, PNG.sync.write(picture));
}

/** The bytes of the array that `spanfill mask` makes. */
export function mask(input, ...options) {
  spanfill("mask", input, "-o", "mask.npy", ...options);
  const file = readFileSync(join(scratch, "mask.npy"));
  return file.subarray(10 + file.readUInt16LE(8));
}

export function assertSameBytes(found, expected, what) {
  const [a, b] = [found, expected].map((array) =>
    Buffer.from(array.buffer, array.byteOffset, array.byteLength),
  );
  assert.equal(a.length, b.length, `${what}: the sizes differ`);
  if (a.equals(b)) return;
  const at = a.findIndex((byte, i) => byte !== b[i]);
  assert.fail(`${what}: byte ${at} is ${a[at]}, not ${b[at]}`);
}
