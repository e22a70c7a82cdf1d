// The two WebAssembly engines, each loaded when it is first needed.

import type * as FullModule from "../generated/full.js";
import { type Backend, options } from "./options.js";
import { Renderer } from "./renderer.js";

/** The light engine has the same names, less those of scenes. */
export type Module = typeof FullModule;

export interface Engine {
  module: Module;
  memory: WebAssembly.Memory;
  stage: FullModule.Stage;
  renderer: Renderer;
}

/** Fires `redraw` when the canvases may have lost their pictures. */
export const engineEvents = new EventTarget();
export const engines: Engine[] = [];
const loading: Partial<Record<"light" | "full", Promise<Engine>>> = {};

/** Once the full engine has been asked for, it plays all that is loaded from then on. */
export function loadEngine(needsFull: boolean): Promise<Engine> {
  const name = needsFull || loading.full || options.backend === "webgl2" ? "full" : "light";
  return (loading[name] ??= start(name === "full").catch((error: unknown) => {
    // The network may be back for the next element.
    Reflect.deleteProperty(loading, name);
    throw error;
  }));
}

async function start(isFull: boolean): Promise<Engine> {
  const module = isFull ? await import("../generated/full.js") : ((await import("../generated/light.js")) as unknown as Module);
  const url = isFull ? new URL("./full.wasm", import.meta.url) : new URL("./light.wasm", import.meta.url);
  const { memory } = await module.default({ module_or_path: url });
  const stage = new module.Stage();
  const possible: Backend[] = isFull ? ["webgpu", "webgl2"] : ["webgpu"];
  const wanted = possible.filter((backend) => options.backend === "auto" || options.backend === backend);
  const renderer = new Renderer(module, stage, wanted, () => engineEvents.dispatchEvent(new Event("redraw")));
  await renderer.connect();
  const engine = { module, memory, stage, renderer };
  engines.push(engine);
  return engine;
}
