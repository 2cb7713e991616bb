// Pixels in the module's memory.
import { allocated, codeOf, core, integer, Resource } from "./core.js";
import { type Color, packColor } from "./shapes.js";

/** The array that holds each format. "rgba8" is premultiplied, with four bytes to a pixel. */
export interface PixelArrays {
  rgba8: Uint8ClampedArray<ArrayBuffer>;
  uint8: Uint8Array<ArrayBuffer>;
  uint16: Uint16Array<ArrayBuffer>;
  uint32: Uint32Array<ArrayBuffer>;
  int32: Int32Array<ArrayBuffer>;
  float32: Float32Array<ArrayBuffer>;
  float64: Float64Array<ArrayBuffer>;
}

export type Format = keyof PixelArrays;

// In the order of spf_format.
const ARRAY_TYPES = {
  rgba8: Uint8ClampedArray,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** Keeps a raster from being collected while a view of its pixels is in use. */
const owners = new WeakMap<ArrayBufferView, Resource>();

export interface RasterOptions<F extends Format> {
  /** Default: "rgba8". */
  format?: F;
  /** Where its first pixel lies, if it is a window of a larger grid. */
  x?: number;
  y?: number;
}

/** A mask must name its format, or the compiler would infer one from where the raster is used. */
type OptionsFor<F extends Format> = "rgba8" extends F
  ? [options?: RasterOptions<F>]
  : [options: RasterOptions<F> & { format: F }];

/** A picture or a mask, at first all zero. */
export class Raster<F extends Format = "rgba8"> extends Resource {
  readonly width: number;
  readonly height: number;
  readonly format: F;

  constructor(width: number, height: number, ...[options]: OptionsFor<F>) {
    const { format = "rgba8" as F, x = 0, y = 0 } = (options ?? {}) as RasterOptions<F>;
    const image = core.image_create(
      integer(width, "the width", 0),
      integer(height, "the height", 0),
      codeOf(Object.keys(ARRAY_TYPES), format),
      integer(x, "x"),
      integer(y, "y"),
    );
    super(allocated(image), core.release);
    this.width = width;
    this.height = height;
    this.format = format;
  }

  /** The rows, top first. It is a view, which the next call may empty: ask again, or `slice()` it. */
  get pixels(): PixelArrays[F] {
    const length = this.width * this.height * (this.format === "rgba8" ? 4 : 1);
    const start = core.image_pixels(this.address) >>> 0;
    const view = new ARRAY_TYPES[this.format](core.memory.buffer, start, length) as PixelArrays[F];
    owners.set(view, this);
    return view;
  }

  /** Sets every pixel of a picture to `color`. */
  clear(this: Raster, color: Color = [0, 0, 0, 0]): void {
    if (this.format !== "rgba8") throw new TypeError("clear a mask with pixels.fill()");
    packColor(color);
    const [red, green, blue, alpha = 255] = color;
    const pixel = Uint8ClampedArray.of(
      (red * alpha) / 255,
      (green * alpha) / 255,
      (blue * alpha) / 255,
      alpha,
    );
    const { buffer, byteOffset, length } = this.pixels;
    new Uint32Array(buffer, byteOffset, length / 4).fill(new Uint32Array(pixel.buffer)[0]);
  }

  /** A copy of a picture that is not premultiplied, as `ImageData` and PNG files want it. */
  straightPixels(this: Raster): Uint8ClampedArray<ArrayBuffer> {
    if (this.format !== "rgba8") throw new TypeError("a mask has no alpha");
    const copy = this.pixels.slice();
    for (let i = 0; i < copy.length; i += 4) {
      const alpha = copy[i + 3];
      if (alpha === 0 || alpha === 255) continue;
      for (let channel = i; channel < i + 3; channel++)
        copy[channel] = Math.round((copy[channel] * 255) / alpha);
    }
    return copy;
  }
}
