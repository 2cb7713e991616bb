// Paint bucket: lines to draw, and seed fills that show their spans in the order found.
import {
  type Color,
  draw,
  drawLine,
  drawPath,
  flood,
  type Point,
  Raster,
  type Span,
} from "../src/spanfill.js";
import { byId, choice, create, onClick, type Palette, parseColor, show, Slider } from "./dom.js";
import { distance, moved, polar, rectangle, ringOf, TURN } from "./figures.js";
import { onArrows, onDrag, onKeys } from "./input.js";
import { Stage } from "./stage.js";
import { View } from "./view.js";

const WIDTH = 120;
const HEIGHT = 80;
const MOST_UNDONE = 200;
/** The drawing keeps these two colours whatever the theme; they are swapped for the theme's on show. */
const PAPER = [255, 255, 255, 255];
const INK = [0, 0, 0, 255];

interface Fill {
  spans: Span[];
  color: Color;
  /** How many spans are due, and how many of those are painted. */
  due: number;
  painted: number;
}

function paintSpans(raster: Raster, spans: Span[], color: Color): void {
  draw(
    raster,
    spans.map(({ y, x0, x1 }) => ({ rings: [rectangle(x0, y, x1 - x0, 1)], color })),
  );
}

function drawExample(raster: Raster): void {
  const spiral = Array.from({ length: 100 }, (_, i) => polar([32, 41], 3 + i * 0.27, (i * TURN) / 28));
  const diamond = ringOf(92, 5, 113, 24, 92, 43, 71, 24, 92, 5);
  for (const line of [spiral, diamond])
    line.slice(1).forEach((point, i) => drawLine(raster, line[i], point, { color: INK, sharp: true }));
  // Its walls are square, so it holds even an 8-connected fill.
  const comb = "M72.5 50.5h40v24h-40zM80.5 50.5v17M88.5 74.5v-17M96.5 50.5v17M104.5 74.5v-17";
  drawPath(raster, comb, { color: INK, strokeWidth: 1, antialias: "none" });
}

function copyInTheme(from: Raster, to: Raster, colors: Palette): void {
  const pixels = to.pixels;
  pixels.set(from.pixels);
  for (let i = 0; i < pixels.length; i += 4) {
    if (PAPER.every((value, channel) => pixels[i + channel] === value)) pixels.set(colors.paper, i);
    else if (INK.every((value, channel) => pixels[i + channel] === value)) pixels.set(colors.ink, i);
  }
}

export function startBucket(): void {
  const drawing = new Raster(WIDTH, HEIGHT);
  const shown = new Raster(WIDTH, HEIGHT);
  const history: Uint8ClampedArray[] = [];
  let fill: Fill = { spans: [], color: INK, due: 0, painted: 0 };
  let cursor: Point = [92, 24];

  const view = new View("bucket", render);
  const stage = new Stage("bucket-stage", WIDTH, HEIGHT);
  const marker = create("div", "mark probe");
  const speed = new Slider("bucket-speed");
  const tool = choice<"pen" | "flood" | "boundary">("bucket-tool");
  const connectivity = choice("bucket-connectivity");
  const color = choice("bucket-color");

  function advanceFill(count: number): void {
    fill.due = Math.min(fill.due + count, fill.spans.length);
    paintSpans(drawing, fill.spans.slice(fill.painted, Math.floor(fill.due)), fill.color);
    fill.painted = Math.floor(fill.due);
  }

  /** Finishes any fill, and remembers the drawing for Undo. */
  function beginChange(): void {
    advanceFill(Infinity);
    history.push(drawing.pixels.slice());
    if (history.length > MOST_UNDONE) history.shift();
    view.redraw();
  }

  function lineTo(cell: Point): void {
    drawLine(drawing, cursor, cell, { color: INK, sharp: true });
    cursor = cell;
    view.redraw();
  }

  function useTool(): void {
    beginChange();
    if (tool() === "pen") return lineTo(cursor);
    const spans = flood(drawing, cursor, {
      connectivity: connectivity() === "8" ? 8 : 4,
      boundary: tool() === "boundary" ? INK : undefined,
    });
    fill = { spans, color: parseColor(color()), due: 0, painted: 0 };
    show("bucket-seed", cursor.join(", "));
  }

  function render(colors: Palette, seconds: number): boolean {
    advanceFill(seconds * speed.value);
    const { spans, painted } = fill;
    copyInTheme(drawing, shown, colors);
    paintSpans(shown, spans.slice(painted, painted + 1), colors.accent);
    stage.present(shown);
    stage.place(marker, moved(cursor, [0.5, 0.5]));
    show("bucket-spans", `${painted} of ${spans.length}`);
    show(
      "bucket-pixels",
      spans.slice(0, painted).reduce((sum, { x0, x1 }) => sum + x1 - x0, 0),
    );
    byId<HTMLButtonElement>("bucket-undo").disabled = history.length === 0;
    return painted < spans.length;
  }

  // A drag draws with any tool; a click uses the chosen one.
  let dragged = false;
  onDrag(stage.canvas, (press) => {
    cursor = stage.cellAt(stage.pointOf(press));
    dragged = false;
    return (event) => {
      const slip = distance([event.clientX, event.clientY], [press.clientX, press.clientY]);
      if (!dragged && slip < (tool() === "pen" ? 1 : 8)) return;
      if (!dragged) beginChange();
      dragged = true;
      lineTo(stage.cellAt(stage.pointOf(event)));
    };
  });
  stage.canvas.addEventListener("click", () => dragged || useTool());
  onKeys(stage.canvas, { enter: useTool, " ": useTool });
  onArrows(stage.canvas, (direction, shift) => {
    const cell = stage.cellAt(moved(cursor, direction));
    if (shift) {
      beginChange();
      lineTo(cell);
    }
    cursor = cell;
    view.redraw();
  });
  onClick("bucket-undo", () => {
    fill = { ...fill, spans: [], due: 0, painted: 0 };
    const previous = history.pop();
    if (previous) drawing.pixels.set(previous);
    view.redraw();
  });
  for (const id of ["bucket-clear", "bucket-reset"])
    onClick(id, () => {
      beginChange();
      drawing.clear(PAPER);
      if (id === "bucket-reset") drawExample(drawing);
    });
  drawing.clear(PAPER);
  drawExample(drawing);
}
