// Fill: one polygon to edit, under both rules.
import { classify, type Point, type Rule, testPoint } from "../src/spanfill.js";
import { byId, choice, clamp, create, onClick, type Palette, show } from "./dom.js";
import { difference, distance, moved, ringOf, ringPath } from "./figures.js";
import { Handles } from "./handles.js";
import { onArrows, onKeys, onPoint } from "./input.js";
import { Magnifier, worstPixel } from "./magnifier.js";
import { Stage } from "./stage.js";
import { View } from "./view.js";

const WIDTH = 400;
const HEIGHT = 260;
const FEWEST_VERTICES = 3;
const RULES: Rule[] = ["evenodd", "nonzero"];
const PRESETS = {
  convex: ringOf(172, 24, 288, 48, 330, 142, 254, 234, 122, 222, 72, 112),
  concave: ringOf(70, 40, 200, 96, 326, 26, 280, 128, 340, 226, 196, 172, 88, 236, 132, 134),
  star: ringOf(198, 18, 284, 240, 66, 96, 338, 88, 124, 242),
};

/** The point of the edge from `a` to `b` that is nearest to `point`. */
function nearestOnEdge(point: Point, a: Point, b: Point): Point {
  const [edge, offset] = [difference(b, a), difference(point, a)];
  const along = (edge[0] * offset[0] + edge[1] * offset[1]) / (edge[0] ** 2 + edge[1] ** 2 || 1);
  return moved(a, edge, clamp(along, 0, 1));
}

export function startFill(): void {
  let ring = [...PRESETS.star];
  let selected = -1;
  /** The magnifier shows this pixel, under the rule of the picture last pointed at. */
  let probe = { rule: RULES[0], pixel: worstPixel({ rings: [ring] }, WIDTH, HEIGHT) };

  const view = new View("fill", render);
  const magnifier = new Magnifier();
  const outline = byId<HTMLInputElement>("fill-outline");
  const panels = RULES.map((rule) => {
    const stage = new Stage(`fill-${rule}`, WIDTH, HEIGHT);
    const handles = new Handles(stage, {
      noun: "Vertex",
      step: 1,
      move,
      select,
      remove,
      doubleClick: remove,
    });
    onPoint(stage.canvas, (event) => aim(rule, stage.cellAt(stage.pointOf(event))));
    onArrows(stage.canvas, (way, shift) => aim(rule, stage.cellAt(moved(probe.pixel, way, shift ? 10 : 1))));
    stage.canvas.addEventListener("dblclick", () => insertNear(probe.pixel));
    onKeys(stage.canvas, { enter: () => insertNear(probe.pixel) });
    return { rule, stage, handles, marker: create("div", "mark probe") };
  });

  function aim(rule: Rule, pixel: Point): void {
    probe = { rule, pixel };
    view.redraw();
  }

  function select(index: number): void {
    selected = index;
    view.redraw();
  }

  function move(index: number, to: Point): void {
    ring[index] = to.map(Math.round);
    select(index);
  }

  function remove(index: number): void {
    if (ring.length <= FEWEST_VERTICES) return;
    ring.splice(index, 1);
    select(Math.min(index, ring.length - 1));
  }

  /** Puts a vertex into the edge that scores highest. */
  function insert(score: (a: Point, b: Point) => number, place: (a: Point, b: Point) => Point): void {
    const edges = ring.map((point, i) => [point, ring[(i + 1) % ring.length]] as const);
    const scores = edges.map((edge) => score(...edge));
    const best = scores.indexOf(Math.max(...scores));
    ring.splice(best + 1, 0, place(...edges[best]).map(Math.round));
    select(best + 1);
  }

  function insertNear(point: Point): void {
    insert(
      (a, b) => -distance(point, nearestOnEdge(point, a, b)),
      () => point,
    );
  }

  function render(colors: Palette): void {
    const centre = moved(probe.pixel, [0.5, 0.5]);
    for (const { rule, stage, handles, marker } of panels) {
      const shape = { rings: [ring], rule };
      stage.begin(colors.paper);
      stage.fill([{ ...shape, color: colors.fill }]);
      if (outline.checked) stage.stroke(ringPath(ring), colors.ink, 1.5);
      stage.present();
      stage.place(marker, centre);
      handles.update(ring, selected);
      const { winding, inside } = testPoint(shape, centre);
      show(`fill-${rule}-says`, `winding ${winding} is ${inside ? "inside" : "outside"}`);
      show("fill-winding", winding);
    }
    magnifier.show({ rings: [ring], rule: probe.rule }, probe.pixel, colors);
    show("fill-kind", classify({ rings: [ring], rule: "nonzero" }).kind);
    show("fill-count", ring.length);
    show("fill-pixel", probe.pixel.join(", "));
    show("fill-wkt", `POLYGON ((${[...ring, ring[0]].map((point) => point.join(" ")).join(", ")}))`);
    byId<HTMLButtonElement>("fill-delete").disabled = ring.length <= FEWEST_VERTICES;
  }

  choice<keyof typeof PRESETS>("fill-preset", (preset) => {
    ring = [...PRESETS[preset]];
    select(-1);
  });
  outline.addEventListener("change", view.redraw);
  onClick("fill-add", () => insert(distance, (a, b) => moved(a, difference(b, a), 0.5)));
  onClick("fill-delete", () => remove(selected < 0 ? ring.length - 1 : selected));
  onClick("fill-worst", () =>
    aim(probe.rule, worstPixel({ rings: [ring], rule: probe.rule }, WIDTH, HEIGHT)),
  );
}
