import type { Order, Stage } from "../generated/full.js";
import type { ScenePreset } from "../generated/schema.js";
import type { Source } from "./assets.js";
import type { Listen } from "./effect.js";
import { EmberlayElement, type Playing, asFlag, asText } from "./element.js";
import { report } from "./errors.js";
import { type Point, toLocal } from "./geometry.js";
import { bytesOf, decodeImage, packedColor } from "./pixels.js";
import type { EventDetail } from "./view.js";

export interface SceneProperties {
  /** A ready scene. */
  preset?: ScenePreset | undefined;
  /** The URL of a scene file. It comes before `preset`. */
  src?: string | undefined;
  /** By the names of nodes: a text, or the number for a text's `{}`. */
  texts?: Readonly<Record<string, string | number>> | undefined;
  /** The motion's flags and values, by their names. */
  values?: Readonly<Record<string, boolean | number>> | undefined;
  /** Whether the scene plays in full even for those who prefer reduced motion. */
  essential?: boolean | undefined;
}

export interface SceneEventMap extends HTMLElementEventMap {
  marker: CustomEvent<EventDetail>;
  timelinestart: CustomEvent<EventDetail>;
  timelineend: CustomEvent<EventDetail>;
  /** A particle of a node's effect has reached its target. */
  arrive: CustomEvent<EventDetail>;
  /** A node's effect has finished. */
  finish: CustomEvent<EventDetail>;
  /** The clip of a node's model has ended. */
  clipend: CustomEvent<EventDetail>;
}

/** How long a scene goes on, unseen, to its next still for those who prefer reduced motion. */
const CALM_MILLISECONDS = 3000;

/** `<emberlay-scene>`: a scene that fills the element's box, which has the scene's own size unless CSS gives it another. */
export class SceneElement extends EmberlayElement implements SceneProperties {
  protected static override readers = { preset: asText, src: asText, texts: JSON.parse, values: JSON.parse, essential: asFlag };

  declare preset: SceneProperties["preset"];
  declare texts: SceneProperties["texts"];
  declare values: SceneProperties["values"];

  declare addEventListener: Listen<SceneEventMap> & HTMLElement["addEventListener"];

  #awaiting: { marker: string; resolve: (isReached: boolean) => void }[] = [];
  #busyUntil = 0;
  readonly #size = new CSSStyleSheet();

  /** Fires a trigger of the scene's states. */
  trigger(name: string): void {
    this.#on((stage, id) => {
      stage.trigger(id, name);
    });
  }

  /** Goes to a timeline, over a cross-fade of some seconds. */
  play(timeline: string, fadeSeconds = 0): void {
    this.#on((stage, id) => {
      stage.crossFade(id, timeline, fadeSeconds);
    });
  }

  restart(): void {
    this.#on((stage, id) => {
      stage.restart(id);
    });
  }

  /** Resolves to `true` at the next marker of this name, or to `false` if the scene fails or leaves the page first. */
  marker(name: string): Promise<boolean> {
    if (this.hasFailed) return Promise.resolve(false);
    this.playing?.view.redraw();
    return new Promise((resolve) => this.#awaiting.push({ marker: name, resolve }));
  }

  /** Sets a node's text, or the number for its `{}`. */
  setText(node: string, text: string | number): void {
    this.#on((stage, id) => {
      if (typeof text === "number") stage.setNumber(id, node, text);
      else stage.setText(id, node, text);
    });
  }

  /** Sets a flag or a value of the scene's motion. */
  setValue(name: string, value: boolean | number): void {
    this.#on((stage, id) => {
      if (typeof value === "number") stage.setValue(id, name, value);
      else stage.setFlag(id, name, value);
    });
  }

  setColor(node: string, color: string): void {
    this.#on((stage, id) => {
      stage.setColor(id, node, packedColor(color));
    });
  }

  setHidden(node: string, isHidden: boolean): void {
    this.#on((stage, id) => {
      stage.setHidden(id, node, isHidden);
    });
  }

  /** Gives a node the image at a URL, or that of an `<img>`, a canvas or a blob. */
  async setImage(node: string, image: string | ImageBitmapSource): Promise<void> {
    try {
      const element = typeof image === "string" ? Object.assign(new Image(), { crossOrigin: "anonymous", src: image }) : image;
      if (element instanceof HTMLImageElement) await element.decode();
      const pixels = await decodeImage(element);
      this.#on((stage, id) => {
        stage.setImage(id, node, pixels.width, pixels.height, bytesOf(pixels));
      });
    } catch (error) {
      report(this, error);
    }
  }

  /** Sets any property of a node, by a track's path. */
  set(node: string, property: string, value: number | boolean | string | readonly number[]): void {
    this.#on((stage, id) => {
      stage.setProperty(id, node, property, value);
    });
  }

  /** Controls a node's effect. `amount` is the seconds to `seek` or the particles to `emit`. */
  command(node: string, order: Order, amount = 0): void {
    this.#on((stage, id) => {
      stage.orderNode(id, node, order, amount);
    });
  }

  /** The names of the topmost node under the pointer and of those above it, from the innermost. Empty where there is none. */
  hit({ clientX, clientY }: { clientX: number; clientY: number }): string[] {
    const { view, engine } = this.playing ?? {};
    view?.measure();
    if (view?.place === undefined) return [];
    const { x, y } = toLocal(view.place, { x: clientX, y: clientY });
    return engine?.stage.hit(view.id, x, y) ?? [];
  }

  /** Where a node is in the element's box. */
  nodeRect(node: string): DOMRect | undefined {
    const numbers = this.playing?.engine.stage.nodeRect(this.playing.view.id, node);
    return numbers && new DOMRect(...numbers);
  }

  #on(action: (stage: Stage, id: number) => void): void {
    this.call(({ engine, view }) => {
      this.#busyUntil = performance.now() + CALM_MILLISECONDS;
      action(engine.stage, view.id);
    });
  }

  protected override source(): Source | undefined {
    const { src: url, preset } = this;
    return url ? { isScene: true, url } : preset && { isScene: true, preset };
  }

  protected override start(playing: Playing): void {
    const [width = 0, height = 0] = playing.engine.stage.addScene(playing.view.id, playing.asset);
    this.#busyUntil = performance.now() + CALM_MILLISECONDS;
    // Sized as an image is: by itself, or by one length with its shape kept.
    const [across, down] = [String(width), String(height)];
    this.#size.replaceSync(
      `:host(:not([cover])) { contain: size; contain-intrinsic-size: ${across}px ${down}px; aspect-ratio: ${across} / ${down}; min-height: 0 }`,
    );
    const sheets = this.shadowRoot?.adoptedStyleSheets;
    if (!sheets?.includes(this.#size)) sheets?.push(this.#size);
    this.changed();
  }

  protected override changed(): void {
    for (const [node, text] of Object.entries(this.texts ?? {})) this.setText(node, text);
    for (const [name, value] of Object.entries(this.values ?? {})) this.setValue(name, value);
  }

  protected override happened(kind: string, detail: EventDetail): void {
    if (kind === "marker" || kind === "timelineend") {
      this.#busyUntil = performance.now() + CALM_MILLISECONDS;
      this.playing?.view.redraw();
    }
    const reached = this.#awaiting.filter(({ marker }) => kind === "marker" && marker === detail.name);
    this.#awaiting = this.#awaiting.filter((waiter) => !reached.includes(waiter));
    for (const { resolve } of reached) resolve(true);
    super.happened(kind, detail);
  }

  protected override framed({ view }: Playing): void {
    if (this.#busyUntil === 0 || performance.now() < this.#busyUntil) return;
    this.#busyUntil = 0;
    view.redraw();
  }

  protected override ended(): void {
    for (const { resolve } of this.#awaiting.splice(0)) resolve(false);
  }

  protected override isAwaited(): boolean {
    return this.#awaiting.length > 0 || (this.isCalm && this.#busyUntil > 0);
  }

  protected override targetPoint(): Point | undefined {
    return undefined;
  }
}
