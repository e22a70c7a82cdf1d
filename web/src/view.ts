// An element while it plays: when it needs frames, where it is, and what its canvas must cover.

import type { Place } from "../generated/full.js";
import type { Engine } from "./engine.js";
import { forget, redrawAll, views, wake } from "./frames.js";
import { type Box, type Point, contentOrigin, nearWindow, radiiOf, scrollerOf, transformOf } from "./geometry.js";
import type { Layer } from "./layer.js";
import type { Cell } from "./renderer.js";

export interface EventDetail {
  /** That of the marker, timeline or clip. */
  name: string;
  /** The scene's node that it is about. */
  node: string;
}

/** What a view needs of its element. */
export interface Client {
  host: HTMLElement;
  layer: Layer;
  /** Another element whose box, transform and opacity the host is to have. */
  follower: Follower | undefined;
  target(): Point | undefined;
  /** Whether the page waits for an event, which must come even out of view. */
  isAwaited(): boolean;
  /** Whether the viewer has asked for less motion, and the element is to heed that. */
  isCalm(): boolean;
  happened(kind: string, detail: EventDetail): void;
  /** Called after each of its frames. */
  framed(isResting: boolean): void;
  failed(error: unknown): void;
}

export interface Follower {
  element: HTMLElement;
  /** Reads where the element is, and returns what moves the host there. */
  measure(): () => void;
  /** Takes back what was changed on the page for the host's sake. */
  release(): void;
}

/** Scrolling is ahead of scripts, so an element wakes this far outside the window or its list. */
const WAKE_MARGIN = "120px";
/** The most that a transform raises the resolution. */
const MAX_ZOOM = 4;

let nextId = 1;
const worlds = new WeakMap<Element, number>();
const owners = new WeakMap<Element, Set<View>>();
let observers: { sight: IntersectionObserver; size: ResizeObserver } | undefined;

function observe(): NonNullable<typeof observers> {
  if (observers) return observers;
  const sight = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries)
        owners.get(target)?.forEach((view) => {
          view.setInSight(target, isIntersecting);
        });
    },
    { rootMargin: WAKE_MARGIN, scrollMargin: WAKE_MARGIN },
  );
  const size = new ResizeObserver((entries) => {
    for (const { target } of entries)
      owners.get(target)?.forEach((view) => {
        view.resized();
      });
  });
  // Zooming resizes the window, but another monitor changes only the pixel ratio.
  const watchRatio = (): void => {
    redrawAll();
    matchMedia(`(resolution: ${String(devicePixelRatio)}dppx)`).addEventListener("change", watchRatio, { once: true });
  };
  watchRatio();
  visualViewport?.addEventListener("resize", redrawAll);
  matchMedia("(prefers-reduced-motion: reduce)").addEventListener("change", redrawAll);
  return (observers = { sight, size });
}

export class View {
  readonly id = nextId++;
  place: Place | undefined;
  /** Whether what plays will end by itself, as of the last frame. */
  isEnding = false;
  readonly #watched: Element[];
  readonly #inSight = new Set<Element>();
  #shape: Pick<Place, "width" | "height" | "radii"> | undefined;
  #scroller: Element | null | undefined;
  #reach: Box = { left: 0, top: 0, right: 0, bottom: 0 };
  #follow: (() => void) | undefined;
  #needsPicture = true;
  #isResting = false;
  #wantsFrame = false;

  constructor(
    readonly engine: Engine,
    readonly client: Client,
  ) {
    views.set(this.id, this);
    const { layer, follower } = client;
    this.#watched = [layer.reach, follower?.element ?? layer.box];
    for (const element of this.#watched) {
      owners.set(element, (owners.get(element) ?? new Set()).add(this));
      // Observing anew gives a first report, also for an element that another view watches already.
      observe().sight.unobserve(element);
      observe().sight.observe(element);
    }
    observe().size.observe(follower?.element ?? layer.box);
    wake(this);
  }

  get isLive(): boolean {
    return views.has(this.id);
  }

  dispose(): void {
    forget(this);
    this.engine.stage.remove(this.id);
    this.client.layer.surface.clear();
    this.client.layer.reach.removeAttribute("style");
    for (const element of this.#watched) {
      const others = owners.get(element);
      others?.delete(this);
      if (others?.size) continue;
      observe().sight.unobserve(element);
      observe().size.unobserve(element);
    }
  }

  /** Asks for a frame and a new picture, after a change. */
  redraw(): void {
    this.#needsPicture = true;
    wake(this);
  }

  resized(): void {
    this.#shape = this.#scroller = undefined;
    this.redraw();
  }

  setInSight(element: Element, isInSight: boolean): void {
    const was = this.#inSight.size > 0;
    if (isInSight) this.#inSight.add(element);
    else this.#inSight.delete(element);
    if (was !== this.#inSight.size > 0) this.resized();
  }

  fail(error: unknown): void {
    queueMicrotask(() => {
      this.client.failed(error);
    });
  }

  measure(): void {
    const { host, layer, follower } = this.client;
    this.#follow = follower?.measure();
    if (this.#shape === undefined) {
      const shaped = follower?.element;
      const { offsetWidth: width, offsetHeight: height } = shaped ?? layer.box;
      this.#shape = { width, height, radii: radiiOf(getComputedStyle(shaped ?? host), width, height) };
    }
    if (this.#scroller === undefined) this.#scroller = scrollerOf(host);
    const scroller = this.#scroller;
    if (scroller && !worlds.has(scroller)) worlds.set(scroller, nextId++);
    const [origin, target] = [contentOrigin(scroller), this.client.target()];
    this.place = {
      ...this.#shape,
      ...transformOf(layer.probes),
      world: (scroller && worlds.get(scroller)) ?? 0,
      worldX: origin.x,
      worldY: origin.y,
      targetX: target?.x,
      targetY: target?.y,
      windowWidth: innerWidth,
      windowHeight: innerHeight,
    };
  }

  /** Moves on to the frame's time. Returns the cell to draw, if there is one. */
  update(): Cell | undefined {
    const { place, client } = this;
    if (place === undefined) return undefined;
    this.#follow?.();
    const { Activity } = this.engine.module;
    const activity = this.engine.stage.update(this.id, place);
    const [isEnding, isInSight, isCalm] = [activity === Activity.Ending, this.#inSight.size > 0, client.isCalm()];
    this.isEnding = isEnding;
    this.#isResting = activity === Activity.Resting;
    this.#wantsFrame = isEnding || (!this.#isResting && ((isInSight && !isCalm) || client.isAwaited()));
    const reach = isInSight ? undefined : boxOf(this.engine.stage.reach(this.id));
    if (reach) this.#extendReach(reach, place);
    // What has no reach, such as a flight, may come into view from anywhere.
    const shows = isEnding ? !isCalm && (isInSight || reach === undefined) : isInSight;
    const isDue = this.#needsPicture || !isCalm || this.#isResting;
    this.#needsPicture = isEnding;
    if (shows && !isDue) return undefined;
    const bounds = shows ? this.#bounds(place) : undefined;
    const { surface } = client.layer;
    if (bounds === undefined) {
      surface.clear();
      return undefined;
    }
    this.#extendReach(bounds, place);
    surface.cover(bounds, resolution(place));
    return { id: this.id, surface };
  }

  endFrame(): void {
    if (this.isLive && this.#wantsFrame) wake(this);
    if (this.isLive) this.client.framed(this.#isResting);
  }

  #bounds(place: Place): Box | undefined {
    const near = nearWindow(place);
    if (!(near.left < near.right && near.top < near.bottom)) return undefined;
    return boxOf(this.engine.stage.bounds(this.id, near.left, near.top, near.right, near.bottom));
  }

  /** The reach is kept as how far it goes beyond each side of the box. */
  #extendReach(bounds: Box, { width, height }: Place): void {
    const beyond = { left: -bounds.left, top: -bounds.top, right: bounds.right - width, bottom: bounds.bottom - height };
    for (const side of ["left", "top", "right", "bottom"] as const) {
      if (beyond[side] <= this.#reach[side]) continue;
      this.#reach[side] = Math.ceil(beyond[side] / 32) * 32;
      this.client.layer.reach.style[side] = `${String(-this.#reach[side])}px`;
    }
  }
}

function boxOf([left, top = 0, right = 0, bottom = 0]: Float32Array): Box | undefined {
  return left === undefined ? undefined : { left, top, right, bottom };
}

/** The screen's pixels in one of an element's. Transforms count in steps, so that an animation does not resize the canvas in each frame. */
function resolution({ a, b, c, d }: Place): number {
  const zoom = Math.max(Math.hypot(a, b), Math.hypot(c, d)) * (visualViewport?.scale ?? 1);
  return devicePixelRatio * Math.min(Math.max(Math.ceil(2 * zoom - 0.3) / 2, 1), MAX_ZOOM);
}
