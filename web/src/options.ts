/** What draws. */
export type Backend = "webgpu" | "webgl2" | "cpu";

export interface Options {
  /** `auto` takes WebGPU, or else WebGL2 if the full engine is loaded anyway. What the browser lacks gives way to the CPU. */
  backend: Backend | "auto";
}

export const options: Options = { backend: "auto" };

/** Sets the page's options. Call it before the first element is added. */
export function configure(changes: Partial<Options>): void {
  Object.assign(options, changes);
}
