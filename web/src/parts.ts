// The parts of the light engine, each fetched when it is first needed. `xtask/src/web/split` says what is in them.

/** Each URL is written out, so that bundlers find its file. */
const URLS = {
  /** Draws with WebGPU. */
  gpu: () => new URL("./light-gpu.wasm", import.meta.url),
  /** Draws with no GPU. */
  cpu: () => new URL("./light-cpu.wasm", import.meta.url),
  /** For an effect that is no preset. */
  files: () => new URL("./light-files.wasm", import.meta.url),
  /** For an effect that has a mask. */
  masks: () => new URL("./light-masks.wasm", import.meta.url),
};

export type Part = keyof typeof URLS;
/** Resolves once the engine has the part. */
export type Need = (part: Part) => Promise<void>;

/** Adds parts to a core, which may still be on its way. A part that has failed is fetched again when it is next needed. */
export function linker(core: () => Promise<object>): Need {
  const linked = new Map<Part, Promise<void>>();
  const link = async (part: Part): Promise<void> => {
    try {
      const [module, exports] = await Promise.all([compile(URLS[part]()), core()]);
      await WebAssembly.instantiate(module, importsFrom(exports as WebAssembly.Exports));
    } catch (error) {
      linked.delete(part);
      throw error;
    }
  };
  return (part) => {
    const done = linked.get(part) ?? link(part);
    linked.set(part, done);
    return done;
  };
}

/** A part names each of the core's functions by its slot in the table. */
function importsFrom(core: WebAssembly.Exports): WebAssembly.Imports {
  const table = core.table0 as WebAssembly.Table;
  return { core, slots: new Proxy({}, { get: (_, slot): unknown => table.get(Number(slot)) }) };
}

/** Streaming would fail on a server that does not know the type. */
async function compile(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href}: the server has answered with ${String(response.status)}`);
  return WebAssembly.compile(await response.arrayBuffer());
}
