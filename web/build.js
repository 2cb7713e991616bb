// Builds the WebAssembly modules, the package in dist/, and the two pages in build/web/.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { buildSync, transformSync } from "esbuild";
import ts from "typescript";

const WASM = "../build/wasm";
const PAGES = "../build/web";

/** @param {string[]} options */
function cmake(...options) {
  // Standard output belongs to `npm pack`.
  execFileSync("cmake", options, { stdio: ["ignore", process.stderr, process.stderr] });
}

/**
 * @param {string} entry
 * @param {boolean} minify
 * @returns {string} One module, with the WebAssembly that it imports inside it.
 */
function bundle(entry, minify) {
  return buildSync({
    entryPoints: [entry],
    bundle: true,
    write: false,
    minify,
    format: "esm",
    target: "es2022",
    loader: { ".wasm": "base64" },
    nodePaths: [WASM],
  }).outputFiles[0].text;
}

/**
 * @param {string} html
 * @param {string} script
 * @returns {string}
 */
function withScript(html, script) {
  return html.replace('<script type="module">', (tag) => tag + script.trim());
}

function buildPackage() {
  rmSync("dist", { recursive: true, force: true });
  mkdirSync("dist");
  copyFileSync("../LICENSE", "dist/LICENSE");
  writeFileSync("dist/spanfill.js", bundle("src/spanfill.ts", false));
  const { compilerOptions } = JSON.parse(readFileSync("tsconfig.json", "utf8"));
  const declarations = { noEmit: false, declaration: true, emitDeclarationOnly: true, outDir: "dist" };
  const { options } = ts.convertCompilerOptionsFromJson({ ...compilerOptions, ...declarations }, ".");
  ts.createProgram(["src/spanfill.ts", "src/wasm.d.ts"], {
    ...options,
    types: [],
    stripInternal: true,
  }).emit();
}

function buildSmallPage() {
  const html = readFileSync("scanline/page.html", "utf8")
    .replace(/(?<=<style>)[^<]*/, (css) => transformSync(css, { loader: "css", minify: true }).code.trim())
    .replace(/^ +/gm, "");
  writeFileSync(`${PAGES}/scanline.html`, withScript(html, bundle("scanline/page.ts", true)));
}

function buildPlayground() {
  const html = readFileSync("playground/index.html", "utf8").replace(
    "<style>",
    (tag) => tag + readFileSync("playground/style.css", "utf8"),
  );
  writeFileSync(`${PAGES}/index.html`, withScript(html, bundle("playground/main.ts", false)));
}

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
cmake(
  "-S",
  "wasm",
  "-B",
  WASM,
  `-DCMAKE_TOOLCHAIN_FILE=${process.cwd()}/wasm/toolchain.cmake`,
  "--log-level=WARNING",
);
cmake("--build", WASM);
mkdirSync(PAGES, { recursive: true });
buildPackage();
buildSmallPage();
buildPlayground();
