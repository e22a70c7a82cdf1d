// An element's canvas, which covers what the element shows and no more.

import type { Box } from "./geometry.js";

/** A canvas's edges lie on multiples of about this many CSS pixels, so that it seldom changes. */
const STEP = 32;
/** Every GPU has textures of this size. A larger picture is drawn at a lower resolution. */
export const MAX_SIDE = 4096;
/** A canvas is made smaller once what it shows needs less than this share of it. */
const LEAST_USE = 1 / 3;

export class Surface {
  readonly canvas = document.createElement("canvas");
  /** The element's coordinates at the canvas's top left. */
  left = 0;
  top = 0;
  /** The canvas's pixels in one of the element's. */
  scale = 1;
  width = 0;
  height = 0;
  #context: CanvasRenderingContext2D | null = null;

  constructor() {
    this.canvas.width = this.canvas.height = 0;
  }

  get context(): CanvasRenderingContext2D | null {
    return (this.#context ??= this.canvas.getContext("2d"));
  }

  cover(needed: Box, wantedScale: number): void {
    const longest = Math.max(needed.right - needed.left, needed.bottom - needed.top);
    let scale = wantedScale;
    while ((longest + 3 * STEP) * scale > MAX_SIDE) scale /= 2;
    const step = Math.ceil(STEP * scale);
    // One pixel more on each side is for smooth edges.
    const [left, top] = [needed.left, needed.top].map((edge) => Math.floor((edge * scale - 1) / step) * step) as [number, number];
    const [right, bottom] = [needed.right, needed.bottom].map((edge) => Math.ceil((edge * scale + 1) / step) * step) as [
      number,
      number,
    ];
    const [oldLeft, oldTop] = [Math.round(this.left * scale), Math.round(this.top * scale)];
    const [x, y] = [Math.min(left, oldLeft), Math.min(top, oldTop)];
    const [width, height] = [Math.max(right, oldLeft + this.width) - x, Math.max(bottom, oldTop + this.height) - y];
    const isWorthKeeping = (right - left) * (bottom - top) >= LEAST_USE * width * height && Math.max(width, height) <= MAX_SIDE;
    if (scale === this.scale && this.width > 0 && isWorthKeeping) {
      this.#resize(x, y, width, height, scale);
    } else {
      this.#resize(left, top, right - left, bottom - top, scale);
    }
  }

  /** Frees the canvas's memory. */
  clear(): void {
    this.#resize(0, 0, 0, 0, this.scale);
  }

  #resize(x: number, y: number, width: number, height: number, scale: number): void {
    const [left, top] = [x / scale, y / scale];
    if (width === this.width && height === this.height && left === this.left && top === this.top && scale === this.scale) return;
    Object.assign(this, { left, top, scale, width, height });
    Object.assign(this.canvas, { width, height });
    const pixels = (length: number): string => `${String(length / scale)}px`;
    Object.assign(this.canvas.style, { left: pixels(x), top: pixels(y), width: pixels(width), height: pixels(height) });
  }
}
