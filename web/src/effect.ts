import type { Order } from "../generated/full.js";
import type { Effect, EffectPreset } from "../generated/schema.js";
import type { Source } from "./assets.js";
import { EmberlayElement, type Playing, asFlag, asNumber, asText } from "./element.js";
import { type Point, centerOf } from "./geometry.js";
import { channelsOf, packedColor } from "./pixels.js";

/** A number, a range or a vector, or a CSS colour. */
export type ParameterValue = number | readonly number[] | string;

/** How an effect plays. Each may change while it does. */
export interface EffectProperties {
  /** A ready effect. */
  preset?: EffectPreset | undefined;
  /** The URL of an effect file. It comes before `preset`. */
  src?: string | undefined;
  /** An effect with the fields that a file would have. It comes before `src`. */
  effect?: Effect | undefined;
  /** Gives the effect another hue: any CSS colour. */
  color?: string | undefined;
  /** Multiplies the effect's colour. */
  tint?: string | undefined;
  /** CSS pixels in one effect unit. */
  scale?: number | undefined;
  /** Multiplies every rate and burst. */
  rate?: number | undefined;
  /** Multiplies the time that passes. */
  speed?: number | undefined;
  /** Makes each run the same. */
  seed?: number | undefined;
  /** Whether the effect starts by itself, as by default. */
  autoplay?: boolean | undefined;
  /** How many simulations the elements with this source and these settings show between them. */
  shared?: number | undefined;
  /** Has particles be born in the element's box or on its border. */
  emitFrom?: "box" | "border" | undefined;
  /** Where particles fly: an element, a selector for one, or a point in the window. */
  flyTo?: Element | string | Point | undefined;
  /** Values by the name of a parameter, or by a path such as `emitters[0].rate`. */
  parameters?: Readonly<Record<string, ParameterValue>> | undefined;
  /** Whether the effect plays in full even for those who prefer reduced motion. */
  essential?: boolean | undefined;
}

export interface EffectEventMap extends HTMLElementEventMap {
  /** A particle has reached the target. */
  arrive: Event;
  /** Nothing is alive, and nothing more will be emitted. */
  finish: Event;
}

/** The moment of a loop that is shown to those who prefer reduced motion, in seconds. */
const STILL_SECONDS = 1.5;

function asColor(text: string): string | undefined {
  if (text !== "") channelsOf(text);
  return asText(text);
}

function asPart(text: string): string {
  if (text !== "box" && text !== "border") throw new Error(`emit-from is ${JSON.stringify(text)}, but must be box or border`);
  return text;
}

/** `<emberlay-effect>`: an effect whose origin is the centre of the element's box. */
export class EffectElement extends EmberlayElement implements EffectProperties {
  protected static override readers = {
    preset: asText,
    src: asText,
    effect: JSON.parse,
    color: asColor,
    tint: asColor,
    scale: asNumber,
    rate: asNumber,
    speed: asNumber,
    seed: asNumber,
    autoplay: asFlag,
    shared: asNumber,
    emitFrom: asPart,
    flyTo: asText,
    parameters: JSON.parse,
    essential: asFlag,
  };

  declare preset: EffectProperties["preset"];
  declare effect: EffectProperties["effect"];
  declare color: EffectProperties["color"];
  declare tint: EffectProperties["tint"];
  declare scale: EffectProperties["scale"];
  declare rate: EffectProperties["rate"];
  declare speed: EffectProperties["speed"];
  declare seed: EffectProperties["seed"];
  declare autoplay: EffectProperties["autoplay"];
  declare shared: EffectProperties["shared"];
  declare emitFrom: EffectProperties["emitFrom"];
  declare flyTo: EffectProperties["flyTo"];
  declare parameters: EffectProperties["parameters"];

  declare addEventListener: Listen<EffectEventMap> & HTMLElement["addEventListener"];

  #awaiting: (() => void)[] = [];
  /** Whether an order has been given that no frame has carried out yet. */
  #hasOrders = false;
  #needsStill = false;

  /** How many particles are alive. */
  get particleCount(): number {
    return this.playing?.engine.stage.particleCount(this.playing.view.id) ?? 0;
  }

  /** Resolves when the effect has finished, failed or left the page. A loop finishes after `stop`. */
  get finished(): Promise<void> {
    if (this.hasFailed) return Promise.resolve();
    // A frame tells whether the effect has finished already.
    this.playing?.view.redraw();
    return new Promise((resolve) => this.#awaiting.push(resolve));
  }

  /** Goes on after a pause. An effect that has been stopped, or has finished, emits from the start again. */
  play(): Promise<void> {
    return this.#order("play").finished;
  }

  /** Starts one more run beside the others. In that run, an effect that loops emits for one second. */
  burst(): Promise<void> {
    return this.#order("burst").finished;
  }

  /** Removes the live particles, and plays from the start. */
  restart(): Promise<void> {
    return this.#order("restart").finished;
  }

  /** Emits no more, and lets the live particles run out. */
  stop(): Promise<void> {
    return this.#order("stop").finished;
  }

  /** Emits no more, and removes the live particles. */
  clear(): void {
    this.#order("clear");
  }

  pause(): void {
    this.#order("pause");
  }

  /** Restarts, and runs to a time with no events. */
  seek(seconds: number): void {
    this.#order("seek", seconds);
  }

  /** Emits particles now, from every emitter or from those of one name. */
  emit(count: number, emitter?: string): void {
    this.#order("emit", count, emitter);
  }

  /** Makes the element's move in this frame a jump, so that nothing is emitted along the way. */
  teleport(): void {
    this.#order("teleport");
  }

  setParameter(key: string, value: ParameterValue): void {
    this.parameters = { ...this.parameters, [key]: value };
  }

  #order(order: Order, amount = 0, emitter?: string): this {
    this.call(({ engine, view }) => {
      engine.stage.order(view.id, order, amount, emitter);
      this.#hasOrders = true;
      this.#needsStill ||= order === "play" || order === "restart";
    });
    return this;
  }

  protected override source(): Source | undefined {
    const { effect: object, src: url, preset } = this;
    if (object) return { isScene: false, object };
    if (url) return { isScene: false, url };
    return preset && { isScene: false, preset };
  }

  protected override start(playing: Playing): void {
    this.#needsStill = true;
    this.changed(playing, "settings");
    if (this.parameters)
      this.call(() => {
        this.changed(playing, "parameters");
      });
  }

  protected override changed({ engine: { stage }, view, asset }: Playing, name: string): void {
    if (name === "parameters") {
      const entries = Object.entries(this.parameters ?? {});
      stage.setParameters(
        view.id,
        asset,
        entries.map(([key]) => key),
        entries.map(([, value]) => numbersOf(value)),
      );
      return;
    }
    const { scale, rate = 1, speed = 1, seed, autoplay = true, shared = 0, emitFrom } = this;
    const [color, tint] = [this.color, this.tint].map((css) => (css === undefined ? undefined : packedColor(css)));
    stage.setEffect(view.id, asset, {
      scale,
      rate,
      speed,
      seed,
      autoplay,
      shared,
      emitFrom,
      flies: this.flyTo !== undefined,
      color,
      tint,
    });
  }

  protected override framed({ engine: { stage }, view }: Playing, isResting: boolean): void {
    if (this.#needsStill && this.isCalm && !isResting && !view.isEnding) this.seek(STILL_SECONDS);
    this.#needsStill = false;
    // A listener may have started the effect again.
    if (!this.#hasOrders && stage.isFinished(view.id)) this.ended();
    else if (this.#hasOrders) view.redraw();
    this.#hasOrders = false;
  }

  protected override ended(): void {
    for (const resolve of this.#awaiting.splice(0)) resolve();
  }

  protected override isAwaited(): boolean {
    // An effect that ends gets its frames anyway, and a loop would get them for ever.
    return false;
  }

  protected override targetPoint(): Point | undefined {
    const target = typeof this.flyTo === "string" ? this.#find(this.flyTo) : this.flyTo;
    return target && (!(target instanceof Element) || target.isConnected) ? centerOf(target) : undefined;
  }

  #find(selector: string): Element | undefined {
    if (!CSS.supports(`selector(:is(${selector}))`)) return undefined;
    return (this.getRootNode() as ParentNode).querySelector(selector) ?? undefined;
  }
}

export type Listen<Events> = <Type extends keyof Events>(
  type: Type,
  listener: (event: Events[Type]) => unknown,
  options?: boolean | AddEventListenerOptions,
) => void;

function numbersOf(value: ParameterValue): Float32Array {
  return typeof value === "string"
    ? Float32Array.from(channelsOf(value), (channel) => channel / 255)
    : Float32Array.from([value].flat());
}
