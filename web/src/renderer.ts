// Draws an engine's elements into their canvases, with one GPU context or with the CPU.

import type { Cpu, Gpu, Stage } from "../generated/full.js";
import type { Module } from "./engine.js";
import type { Backend } from "./options.js";
import type { Need } from "./parts.js";
import { MAX_SIDE, type Surface } from "./surface.js";

export interface Cell {
  id: number;
  surface: Surface;
}

interface PlacedCell extends Cell {
  x: number;
  y: number;
}

/** The atlas's sides are multiples of this. */
const ATLAS_STEP = 256;
/** The wait before a lost GPU is asked for again, which doubles each time. */
const RETRY_MILLISECONDS = 250;

export class Renderer {
  #gpu: { engine: Gpu; canvas: OffscreenCanvas; backend: Backend } | undefined;
  #cpu: Cpu | undefined;
  #atlas = { width: 0, height: 0 };
  #losses = 0;

  constructor(
    private readonly module: Module,
    private readonly stage: Stage,
    /** The GPU back ends to try, in order. */
    private readonly wanted: readonly Backend[],
    private readonly need: Need,
    private readonly redrawAll: () => void,
  ) {}

  get backend(): Backend {
    return this.#gpu?.backend ?? "cpu";
  }

  async connect(): Promise<void> {
    for (const backend of await availableOf(this.wanted)) {
      const canvas = new OffscreenCanvas(1, 1);
      const opening = this.need("gpu").then(() => this.module.Gpu.open(canvas, backend === "webgl2"));
      const engine = await opening.catch(() => undefined);
      if (engine === undefined) continue;
      this.#gpu = { engine, canvas, backend };
      canvas.addEventListener("webglcontextlost", () => {
        if (this.#gpu?.canvas === canvas) this.#recover();
      });
      this.redrawAll();
      return;
    }
    await this.#prepareCpu();
  }

  async #prepareCpu(): Promise<void> {
    await this.need("cpu");
    this.#cpu ??= new this.module.Cpu();
    this.redrawAll();
  }

  /** The CPU draws until there is a GPU again. */
  #recover(): void {
    this.#gpu?.engine.free();
    this.#gpu = undefined;
    // If its part cannot be fetched, `connect` asks again.
    this.#prepareCpu().catch(() => undefined);
    this.#connectLater();
  }

  #connectLater(): void {
    const retry = (): void => {
      this.#connectLater();
    };
    setTimeout(() => void this.connect().catch(retry), RETRY_MILLISECONDS * 2 ** this.#losses++);
  }

  draw(cells: Cell[]): void {
    if (this.#gpu?.engine.isLost) this.#recover();
    if (this.#gpu === undefined) {
      for (const cell of cells) this.#drawWithCpu(cell);
      return;
    }
    const { engine, canvas } = this.#gpu;
    for (const page of pack(cells)) {
      const size = this.#fitAtlas(page);
      this.#paint(page, size.width, size.height);
      engine.draw(this.stage);
      const atlas = takePicture(canvas);
      if (atlas === undefined) {
        this.#recover();
        return;
      }
      for (const { surface, x, y } of page) {
        const { context, width, height } = surface;
        context?.clearRect(0, 0, width, height);
        context?.drawImage(atlas, x, y, width, height, 0, 0, width, height);
      }
      atlas.close();
    }
  }

  #drawWithCpu(cell: Cell): void {
    if (this.#cpu === undefined) return;
    this.#paint([{ ...cell, x: 0, y: 0 }], cell.surface.width, cell.surface.height);
    cell.surface.context?.putImageData(this.#cpu.draw(this.stage), 0, 0);
  }

  #paint(cells: PlacedCell[], width: number, height: number): void {
    for (const { id, x, y, surface } of cells) {
      this.stage.addCell(id, x, y, surface.width, surface.height, surface.left, surface.top, surface.scale);
    }
    this.stage.paint(width, height);
  }

  /** The atlas keeps its size while that holds the page and is at most twice as large. */
  #fitAtlas(page: PlacedCell[]): { width: number; height: number } {
    const side = (edges: number[]): number => Math.ceil(Math.max(...edges) / ATLAS_STEP) * ATLAS_STEP;
    const width = side(page.map(({ x, surface }) => x + surface.width));
    const height = side(page.map(({ y, surface }) => y + surface.height));
    const old = this.#atlas;
    if (old.width < width || old.height < height || old.width * old.height > 2 * width * height) this.#atlas = { width, height };
    return this.#atlas;
  }
}

/** Leaves out WebGPU if the browser lacks the API, for which wgpu has no error, or has no adapter. */
export async function availableOf(backends: readonly Backend[]): Promise<Backend[]> {
  const { gpu } = navigator as { gpu?: { requestAdapter(): Promise<unknown> } };
  const adapter = backends.includes("webgpu") && (await gpu?.requestAdapter().catch(() => undefined));
  return backends.filter((backend) => backend !== "webgpu" || adapter);
}

/** A lost context has none, and its event comes only after the frame. */
function takePicture(canvas: OffscreenCanvas): ImageBitmap | undefined {
  try {
    return canvas.transferToImageBitmap();
  } catch {
    return undefined;
  }
}

/** Lays cells out in rows, from the tallest, on as many pages as they need. */
function pack(cells: Cell[]): PlacedCell[][] {
  const area = cells.reduce((sum, { surface }) => sum + surface.width * surface.height, 0);
  const rowWidth = Math.min(MAX_SIDE, Math.ceil(Math.sqrt(area) / ATLAS_STEP) * ATLAS_STEP);
  const pages: PlacedCell[][] = [];
  let [x, y, rowBottom] = [0, 0, 0];
  for (const cell of cells.toSorted((a, b) => b.surface.height - a.surface.height)) {
    const { width, height } = cell.surface;
    if (x + width > rowWidth) [x, y] = [0, rowBottom];
    if (y + height > MAX_SIDE || pages.length === 0) {
      pages.push([]);
      x = y = rowBottom = 0;
    }
    pages.at(-1)?.push({ ...cell, x, y });
    x += width;
    rowBottom = Math.max(rowBottom, y + height);
  }
  return pages;
}
