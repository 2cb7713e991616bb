// Mouse, touch and keyboard.
import type { Point } from "../src/spanfill.js";

type Move = (event: PointerEvent) => void;

/** Follows one pointer from a press on `element`. `start` returns what to do as it moves, if anything. */
export function onDrag(element: HTMLElement, start: (event: PointerEvent) => Move | undefined): void {
  let drag: { pointer: number; move: Move } | undefined;
  element.addEventListener("pointerdown", (event) => {
    const move = event.button === 0 && event.isPrimary ? start(event) : undefined;
    if (!move) return;
    drag = { pointer: event.pointerId, move };
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (drag?.pointer === event.pointerId) drag.move(event);
  });
  for (const type of ["pointerup", "pointercancel"] as const)
    element.addEventListener(type, (event) => {
      if (drag?.pointer === event.pointerId) drag = undefined;
    });
}

/** A mouse that hovers, or a finger that presses or slides. */
export function onPoint(element: HTMLElement, action: Move): void {
  element.addEventListener("pointerdown", action);
  element.addEventListener("pointermove", action);
}

/** Binds keys, named as in `KeyboardEvent.key` but in lower case. The browser keeps its shortcuts. */
export function onKeys(element: HTMLElement, actions: Record<string, (event: KeyboardEvent) => void>): void {
  element.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}

export function onArrows(element: HTMLElement, action: (direction: Point, shift: boolean) => void): void {
  onKeys(element, {
    arrowleft: (event) => action([-1, 0], event.shiftKey),
    arrowright: (event) => action([1, 0], event.shiftKey),
    arrowup: (event) => action([0, -1], event.shiftKey),
    arrowdown: (event) => action([0, 1], event.shiftKey),
  });
}
