// What both elements have: a source that loads, properties that attributes set, and calls that wait for the load.

import { type Lease, type Loaded, type Source, lease } from "./assets.js";
import { report } from "./errors.js";
import type { Point } from "./geometry.js";
import { Layer } from "./layer.js";
import { type EventDetail, type Follower, View } from "./view.js";

/** A server has no elements, but may import their classes. */
const Base = (typeof HTMLElement === "undefined" ? Object : HTMLElement) as typeof HTMLElement;

export interface Playing extends Loaded {
  view: View;
}

/** How an attribute's text becomes the value of its property. */
export type Readers = Record<string, (text: string) => unknown>;

export const followers = new WeakMap<HTMLElement, Follower>();
let reducedMotion: MediaQueryList | undefined;

export abstract class EmberlayElement extends Base {
  /** The properties that a subclass keeps in `given`. Each has an attribute of the same name, with hyphens. */
  protected static readers: Readers = {};

  static get observedAttributes(): string[] {
    const hyphenated = (name: string): string => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    return ["behind", ...Object.keys(this.readers).map(hyphenated)];
  }

  /** Gives the class its properties, and the browser the class. */
  static define(this: typeof EmberlayElement & CustomElementConstructor, tag: string): void {
    for (const name of Object.keys(this.readers)) {
      Object.defineProperty(this.prototype, name, {
        get(this: EmberlayElement) {
          return this.given[name];
        },
        set(this: EmberlayElement, value: unknown) {
          this.#set(name, value);
        },
      });
    }
    if (typeof customElements !== "undefined" && !customElements.get(tag)) customElements.define(tag, this);
  }

  /** The URL of a file. */
  declare src: string | undefined;
  /** Whether the element plays in full even for those who prefer reduced motion. */
  declare essential: boolean | undefined;

  protected readonly given: Record<string, unknown> = {};
  protected playing: Playing | undefined;
  readonly #layer = new Layer(this);
  #lease: Lease | undefined;
  #ready = deferred();
  #isSettled = false;
  #isSourceNew = true;
  #waiting: ((playing: Playing) => void)[] = [];

  /** Settles once the present source has loaded or failed. */
  get ready(): Promise<void> {
    return this.#ready.promise;
  }

  protected abstract source(): Source | undefined;
  /** Adds the element to the stage. */
  protected abstract start(playing: Playing): void;
  protected abstract changed(playing: Playing, name: string): void;
  protected abstract framed(playing: Playing, isResting: boolean): void;
  /** The element has lost what it played, or never got it. */
  protected abstract ended(): void;
  protected abstract isAwaited(): boolean;
  protected abstract targetPoint(): Point | undefined;

  connectedCallback(): void {
    // What a page has set before this class was defined hides the accessors.
    for (const name of Object.keys((this.constructor as typeof EmberlayElement).readers).filter((own) =>
      Object.hasOwn(this, own),
    )) {
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      this.#set(name, value);
    }
    this.playing?.view.resized();
    this.#syncSoon();
  }

  disconnectedCallback(): void {
    this.#syncSoon();
  }

  attributeChangedCallback(attribute: string, _old: string | null, text: string | null): void {
    if (attribute === "behind") {
      this.#layer.setBehind(text !== null);
      return;
    }
    const name = attribute.replace(/-./g, (letter) => letter.slice(1).toUpperCase());
    this.#set(name, text ?? undefined);
  }

  protected get isCalm(): boolean {
    return (reducedMotion ??= matchMedia("(prefers-reduced-motion: reduce)")).matches && !this.essential;
  }

  /** Runs now, or once the source has loaded. A mistake becomes an `error` event. */
  protected call(action: (playing: Playing) => void): void {
    if (this.playing === undefined || this.#isSourceNew) {
      if (!this.#isSettled) this.#waiting.push(action);
      return;
    }
    this.playing.view.redraw();
    try {
      action(this.playing);
    } catch (error) {
      report(this, error);
    }
  }

  /** Whether there is nothing to play and nothing on its way. */
  protected get hasFailed(): boolean {
    return this.#isSettled && this.playing === undefined;
  }

  protected happened(kind: string, detail: EventDetail): void {
    this.dispatchEvent(new CustomEvent(kind, { detail }));
  }

  /** React sets a property to what JSX has as an attribute, so texts are read here. */
  #set(name: string, given: unknown): void {
    let value: unknown = given ?? undefined;
    try {
      if (typeof value === "string") value = (this.constructor as typeof EmberlayElement).readers[name]?.(value);
    } catch (error) {
      report(this, error);
      return;
    }
    // An object literal in JSX is another object at each render.
    const isData = typeof value === "object" && !(value instanceof Element);
    if (value === this.given[name] || (isData && isSameData(value, this.given[name]))) return;
    this.given[name] = value;
    if (["src", "preset", "effect"].includes(name)) {
      this.#expectLoad();
      this.#syncSoon();
    } else if (this.playing) {
      this.call((playing) => {
        this.changed(playing, name);
      });
    }
  }

  #expectLoad(): void {
    this.#isSourceNew = true;
    if (this.#isSettled) this.#ready = deferred();
    this.#isSettled = false;
  }

  /** Waits, so that an element that is moved plays on, and one that gets several properties loads once. */
  #syncSoon(): void {
    queueMicrotask(() => {
      if (!this.isConnected) {
        followers.get(this)?.release();
        if (this.#lease === undefined) return;
        this.#unload();
        this.#waiting = [];
        this.#expectLoad();
        this.ended();
      } else if (this.#isSourceNew) {
        void this.#load();
      }
    });
  }

  #unload(): void {
    this.playing?.view.dispose();
    this.#lease?.release();
    this.playing = this.#lease = undefined;
  }

  async #load(): Promise<void> {
    const hadSource = this.#lease !== undefined;
    this.#isSourceNew = false;
    this.#unload();
    if (hadSource && this.#waiting.length === 0) this.ended();
    const source = this.source();
    if (source === undefined) return;
    const own = (this.#lease = lease(source));
    try {
      const loaded = await own.loaded;
      if (this.#lease === own) this.#begin(loaded);
    } catch (error) {
      if (this.#lease === own) this.#fail(error);
    }
  }

  #begin(loaded: Loaded): void {
    const view = new View(loaded.engine, {
      host: this,
      layer: this.#layer,
      follower: followers.get(this),
      target: () => this.targetPoint(),
      isAwaited: () => this.isAwaited(),
      isCalm: () => this.isCalm,
      happened: (kind, detail) => {
        this.happened(kind, detail);
      },
      framed: (isResting) => {
        this.framed(playing, isResting);
      },
      failed: (error) => {
        this.#fail(error);
      },
    });
    const playing = (this.playing = { ...loaded, view });
    this.start(playing);
    this.#isSettled = true;
    for (const action of this.#waiting.splice(0)) this.call(action);
    this.#ready.resolve();
    this.dispatchEvent(new Event("load"));
  }

  #fail(error: unknown): void {
    this.#unload();
    this.#waiting = [];
    this.#isSettled = true;
    this.#ready.reject(error);
    report(this, error);
    this.ended();
  }
}

function isSameData(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null || a === b) return Object.is(a, b);
  try {
    return JSON.stringify(a) === JSON.stringify(b);
  } catch {
    // The loader says what is wrong with an object that holds itself.
    return false;
  }
}

interface Deferred {
  promise: Promise<void>;
  resolve: () => void;
  reject: (error: unknown) => void;
}

function deferred(): Deferred {
  const parts = {} as Deferred;
  parts.promise = new Promise<void>((resolve, reject) => Object.assign(parts, { resolve, reject }));
  // The `error` event has told of a failure that nobody awaits.
  parts.promise.catch(() => undefined);
  return parts;
}

export const asText = (text: string): string | undefined => text || undefined;
export const asFlag = (text: string): boolean => text !== "false";

export function asNumber(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new Error(`${JSON.stringify(text)} is no number`);
  return Number(text);
}
