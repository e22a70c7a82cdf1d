// Fetches effects and scenes with all that they name. Elements with one source share it until the last has gone.

import type { Asset, Load } from "../generated/full.js";
import type { Effect } from "../generated/schema.js";
import { type Engine, loadEngine } from "./engine.js";
import { LoadError, messageOf } from "./errors.js";
import { bytesOf, decodeImage } from "./pixels.js";

export type Source = { isScene: boolean } & ({ preset: string } | { url: string } | { object: Effect });

export interface Loaded {
  engine: Engine;
  asset: Asset;
}

export interface Lease {
  loaded: Promise<Loaded>;
  release(): void;
}

const BROWSER_IMAGES = /\.(png|jpe?g|webp|avif|gif|bmp)$/i;

const shared = new Map<unknown, { loaded: Promise<Loaded>; users: number }>();

export function lease(source: Source): Lease {
  const key = "object" in source ? source.object : JSON.stringify(source);
  const entry = shared.get(key) ?? { loaded: load(source), users: 0 };
  const forget = (): void => {
    if (shared.get(key) === entry) shared.delete(key);
  };
  shared.set(key, entry);
  // The next element tries a failed file again.
  if (entry.users++ === 0) entry.loaded.catch(forget);
  const release = (): void => {
    if (--entry.users > 0) return;
    forget();
    entry.loaded.then(
      ({ asset }) => {
        asset.free();
      },
      () => undefined,
    );
  };
  return { loaded: entry.loaded, release };
}

async function load(source: Source, needsFull = source.isScene): Promise<Loaded> {
  const engine = await loadEngine(needsFull, "preset" in source ? [] : ["files"]);
  const { Asset, Fault, Load } = engine.module;
  if ("preset" in source) {
    return { engine, asset: source.isScene ? Asset.readyScene(source.preset) : Asset.readyEffect(source.preset) };
  }
  const files = new Files(source);
  const job = new Load(files.mainPath, source.isScene);
  try {
    if ("object" in source) job.supplyObject({ version: 1, ...source.object });
    for (;;) {
      const asset = job.attempt();
      if (asset) return await withMasks({ engine, asset });
      await Promise.all(job.wanted.map((path) => supply(job, path, files.urlOf(path))));
    }
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const { message, path, line, column, field, needsFullEngine } = error;
    error.free();
    if (needsFullEngine) return await load(source, true);
    if ("object" in source && path === files.mainPath) {
      // The position is one in a text that the page has never seen.
      throw new LoadError(message.slice(path.length).replace(/^[:\d]* /, ""), { field });
    }
    throw new LoadError(message, { file: files.urlOf(path).href, line, column, field });
  } finally {
    job.free();
  }
}

async function withMasks(loaded: Loaded): Promise<Loaded> {
  try {
    if (loaded.asset.hasMasks) await loaded.engine.need("masks");
    return loaded;
  } catch (error) {
    loaded.asset.free();
    throw error;
  }
}

/** The engine knows files by their paths on the main file's server, so no file can name another server. */
class Files {
  readonly mainPath: string;
  readonly #main: URL | undefined;
  readonly #base: URL;

  constructor(source: Source) {
    this.#main = "url" in source ? new URL(source.url, document.baseURI) : undefined;
    // A `data:` or `blob:` URL has no folder, so what it names is beside the page, as for an object.
    const hasFolder = this.#main?.pathname.startsWith("/");
    this.#base = this.#main && hasFolder ? this.#main : new URL("inline.ron", document.baseURI);
    this.mainPath = decodeURIComponent(this.#base.pathname).replace(/\/+/g, "/");
  }

  urlOf(path: string): URL {
    if (path === this.mainPath && this.#main) return this.#main;
    return new URL(`/${path.split("/").filter(Boolean).map(encodeURIComponent).join("/")}`, this.#base);
  }
}

async function supply(job: Load, path: string, url: URL): Promise<void> {
  try {
    const response = await fetch(url);
    // Development servers answer for a missing file with the app's page.
    if (response.status === 404 || (response.ok && response.headers.get("content-type")?.startsWith("text/html"))) {
      job.refuse(path);
      return;
    }
    if (!response.ok) throw new Error(`the server has answered with ${String(response.status)}`);
    const bytes = await response.arrayBuffer();
    if (BROWSER_IMAGES.test(path)) {
      const image = await decodeImage(new Blob([bytes]));
      job.supplyImage(path, image.width, image.height, bytesOf(image));
    }
    job.supply(path, new Uint8Array(bytes));
  } catch (error) {
    job.refuse(path, messageOf(error));
  }
}
