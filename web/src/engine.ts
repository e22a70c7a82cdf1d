// The two WebAssembly engines, each loaded when it is first needed.

import type * as FullModule from "../generated/full.js";
import { type Backend, options } from "./options.js";
import { type Need, type Part, linker } from "./parts.js";
import { Renderer, availableOf } from "./renderer.js";

/** The light engine has the same names, less those of scenes. */
export type Module = typeof FullModule;

export interface Engine {
  module: Module;
  memory: WebAssembly.Memory;
  stage: FullModule.Stage;
  renderer: Renderer;
  need: Need;
}

type Name = "light" | "full";

interface Code {
  module: Module;
  exports: FullModule.InitOutput;
}

interface Loading {
  engine: Promise<Engine>;
  need: Need;
}

/** Fires `redraw` when the canvases may have lost their pictures. */
export const engineEvents = new EventTarget();
export const engines: Engine[] = [];
const loading: Partial<Record<Name, Loading>> = {};

/** Once the full engine has been asked for, it plays all that is loaded from then on. */
export async function loadEngine(needsFull: boolean, parts: Part[]): Promise<Engine> {
  const name = needsFull || loading.full || options.backend === "webgl2" ? "full" : "light";
  const { engine, need } = (loading[name] ??= begin(name));
  await Promise.all([engine, ...parts.map(need)]);
  return engine;
}

function begin(name: Name): Loading {
  const isFull = name === "full";
  const code = instantiate(isFull);
  const need = isFull ? () => Promise.resolve() : linker(async () => (await code).exports);
  const engine = start(code, isFull ? ["webgpu", "webgl2"] : ["webgpu"], need).catch((error: unknown) => {
    // The network may be back for the next element.
    Reflect.deleteProperty(loading, name);
    throw error;
  });
  return { engine, need };
}

async function instantiate(isFull: boolean): Promise<Code> {
  const module = isFull ? await import("../generated/full.js") : ((await import("../generated/light.js")) as unknown as Module);
  const url = isFull ? new URL("./full.wasm", import.meta.url) : new URL("./light.wasm", import.meta.url);
  return { module, exports: await module.default({ module_or_path: url }) };
}

async function start(code: Promise<Code>, possible: Backend[], need: Need): Promise<Engine> {
  const wanted = possible.filter((backend) => options.backend === "auto" || options.backend === backend);
  // The renderer's part comes at the same time as the core. `connect` deals with a failure.
  const early = availableOf(wanted).then((found) => need(found.length > 0 ? "gpu" : "cpu"));
  const [{ module, exports }] = await Promise.all([code, early.catch(() => undefined)]);
  const stage = new module.Stage();
  const renderer = new Renderer(module, stage, wanted, need, () => engineEvents.dispatchEvent(new Event("redraw")));
  await renderer.connect();
  const engine = { module, memory: exports.memory, stage, renderer, need };
  engines.push(engine);
  return engine;
}
