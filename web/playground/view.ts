// A view is a section of the page that draws itself at most once a frame, and only while it is shown.
import { byId, type Palette, palette, show } from "./dom.js";

/** `seconds` have passed since the last frame of an animation. Returns true to get another frame. */
type Render = (colors: Palette, seconds: number) => boolean | void;

const LONGEST_STEP = 0.1;

export class View {
  readonly section: HTMLElement;
  #waiting = false;
  #lastFrame: number | undefined;

  constructor(
    id: string,
    private readonly render: Render,
  ) {
    this.section = byId(id);
    // This also fires when the section appears.
    new ResizeObserver(this.redraw).observe(this.section);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", this.redraw);
  }

  readonly redraw = (): void => {
    if (this.#waiting) return;
    this.#waiting = true;
    requestAnimationFrame((time) => this.#frame(time));
  };

  #frame(time: number): void {
    const seconds = Math.min((time - (this.#lastFrame ?? time)) / 1000, LONGEST_STEP);
    this.#waiting = false;
    this.#lastFrame = undefined;
    if (this.section.hidden) return;
    try {
      show("failure", "");
      if (!this.render(palette(), seconds)) return;
      this.#lastFrame = time;
      this.redraw();
    } catch (error) {
      show("failure", `This could not be drawn: ${(error as Error).message}`);
      throw error;
    }
  }
}
