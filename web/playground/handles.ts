// Buttons over a stage that stand for points, so that a mouse, a finger and a keyboard can all move them.
import type { Point } from "../src/spanfill.js";
import { create } from "./dom.js";
import { difference, moved } from "./figures.js";
import { onArrows, onDrag, onKeys } from "./input.js";
import type { Stage } from "./stage.js";

export interface HandleOptions {
  className?: string;
  /** What a screen reader calls one, such as "Vertex". */
  noun: string;
  /** Written on the handle. Without it, they are blank and spoken by number. */
  label?(index: number): string;
  /** How far an arrow key moves one. Shift makes it five times as far. */
  step: number;
  move(index: number, to: Point): void;
  select?(index: number): void;
  remove?(index: number): void;
  doubleClick?(index: number): void;
}

export class Handles {
  readonly #buttons: HTMLButtonElement[] = [];
  #points: readonly Point[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly options: HandleOptions,
  ) {}

  update(points: readonly Point[], selected = -1): void {
    this.#points = [...points];
    const hadFocus = this.#buttons.some((button) => button === document.activeElement);
    for (const button of this.#buttons.splice(points.length)) button.remove();
    points.forEach((point, index) => {
      this.#buttons[index] ??= this.#create(index);
      this.stage.place(this.#buttons[index], point).classList.toggle("selected", index === selected);
    });
    if (hadFocus) this.focus(selected);
  }

  focus(index: number): void {
    this.#buttons[index]?.focus({ preventScroll: true });
  }

  #create(index: number): HTMLButtonElement {
    const { className = "", noun, label, step, select, remove, doubleClick } = this.options;
    const button = create("button", `handle ${className}`, label?.(index));
    button.setAttribute("aria-label", `${noun} ${label?.(index) ?? index + 1}`);
    const move = (to: Point): void => {
      // Several keys can come before the next frame.
      const point = this.stage.within(to);
      this.#points = this.#points.map((each, other) => (other === index ? point : each));
      this.options.move(index, point);
    };
    onDrag(button, (press) => {
      // Safari does not focus a button that is clicked.
      this.focus(index);
      const grip = difference(this.#points[index], this.stage.pointOf(press));
      return (event) => move(moved(this.stage.pointOf(event), grip));
    });
    onArrows(button, (direction, shift) =>
      move(moved(this.#points[index], direction, shift ? 5 * step : step)),
    );
    button.addEventListener("focus", () => select?.(index));
    button.addEventListener("dblclick", () => doubleClick?.(index));
    if (remove) onKeys(button, { delete: () => remove(index), backspace: () => remove(index) });
    return button;
  }
}
