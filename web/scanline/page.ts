// The small page: a star that turns and breathes, filled by the classic scanline file alone.
import binary from "scanline.wasm";

interface Painter {
  memory: WebAssembly.Memory;
  pixels(): number;
  points(): number;
  lines(): number;
  fill(count: number, color: number): number;
}

const SIDE = 960;
const CYCLE_MS = 12000;
const VERTICES = 7;
// Colours as the little-endian words of RGBA bytes.
const BACKGROUND = 0xff1f1614;
const FILL = 0xfff58c6c;
const OUTLINE = 0xfff2eae8;

const bytes = Uint8Array.from(atob(binary), (character) => character.charCodeAt(0));
const painter = (await WebAssembly.instantiate(bytes)).instance.exports as unknown as Painter;
const { buffer } = painter.memory;
const picture = new ImageData(new Uint8ClampedArray(buffer, painter.pixels(), SIDE * SIDE * 4), SIDE);
const screen = document.querySelector("canvas")!.getContext("2d")!;

function fill(coordinates: number[], color: number): number {
  new Float64Array(buffer, painter.points()).set(coordinates);
  return painter.fill(coordinates.length / 2, color);
}

// Each edge advances 3/7 of a turn, give or take 0.3 radians. That is always under half a turn, so the
// ring winds three times round the centre, and must cross itself.
function vertex(index: number, phase: number): number[] {
  const angle = phase + (index * 3 * 2 * Math.PI) / VERTICES + 0.15 * Math.sin(2 * phase + index * 2);
  const radius = 380 + 85 * Math.sin(3 * phase + index * 4);
  return [SIDE / 2 + radius * Math.cos(angle), SIDE / 2 + radius * Math.sin(angle)];
}

function outline([x0, y0]: number[], [x1, y1]: number[]): void {
  const scale = 1.5 / Math.hypot(x1 - x0, y1 - y0);
  const [x, y] = [(y0 - y1) * scale, (x1 - x0) * scale];
  fill([x0 + x, y0 + y, x1 + x, y1 + y, x1 - x, y1 - y, x0 - x, y0 - y], OUTLINE);
}

function frame(time: number): void {
  const phase = ((time % CYCLE_MS) / CYCLE_MS) * 2 * Math.PI;
  const star = Array.from({ length: VERTICES }, (_, index) => vertex(index, phase));
  fill([0, 0, SIDE, 0, SIDE, SIDE, 0, SIDE], BACKGROUND);
  document.querySelector("#spans")!.textContent = `${fill(star.flat(), FILL)}`;
  document.querySelector("#lines")!.textContent = `${painter.lines()}`;
  star.forEach((point, index) => outline(point, star[(index + 1) % VERTICES]));
  screen.putImageData(picture, 0, 0);
  requestAnimationFrame(frame);
}

requestAnimationFrame(frame);
