// Where an element is on the page, with all the transforms above it.

import type { Place } from "../generated/full.js";

/** A point in the window, as in a mouse event's `clientX` and `clientY`. */
export interface Point {
  x: number;
  y: number;
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

type Transform = Pick<Place, "a" | "b" | "c" | "d" | "e" | "f">;

/** How far from the origin two of the probes lie, in CSS pixels. */
export const PROBE_DISTANCE = 64;

/** No API gives an element's whole transform, so three empty boxes show where its axes have gone. */
export function transformOf([origin, right, down]: readonly [Element, Element, Element]): Transform {
  const { x: e, y: f } = origin.getBoundingClientRect();
  const axis = (probe: Element): [number, number] => {
    const { x, y } = probe.getBoundingClientRect();
    return [(x - e) / PROBE_DISTANCE, (y - f) / PROBE_DISTANCE];
  };
  const [[a, b], [c, d]] = [axis(right), axis(down)];
  return { a, b, c, d, e, f };
}

/** A point of the window in an element's coordinates. They are not finite while it is scaled to nothing. */
export function toLocal({ a, b, c, d, e, f }: Transform, { x, y }: Point): Point {
  const determinant = a * d - b * c;
  return { x: (d * (x - e) - c * (y - f)) / determinant, y: (a * (y - f) - b * (x - e)) / determinant };
}

/** The part of an element's coordinates that is in the window, or that scrolling may bring there before the next frame. */
export function nearWindow(place: Place): Box {
  const [width, height] = [place.windowWidth, place.windowHeight];
  const margin = Math.min(width, height) / 4;
  const corners = [-margin, width + margin].flatMap((x) => [-margin, height + margin].map((y) => toLocal(place, { x, y })));
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  // An element that is scaled far down would otherwise ask for a picture of a vast area.
  const limit = (edge: number): number => Math.min(Math.max(edge, -8192), 8192 + Math.max(place.width, place.height));
  return {
    left: limit(Math.min(...xs)),
    top: limit(Math.min(...ys)),
    right: limit(Math.max(...xs)),
    bottom: limit(Math.max(...ys)),
  };
}

/** The round corners of a box of this size. An elliptical one counts by its smaller radius. */
export function radiiOf(style: CSSStyleDeclaration, width: number, height: number): number[] {
  const { borderTopLeftRadius, borderTopRightRadius, borderBottomRightRadius, borderBottomLeftRadius } = style;
  return [borderTopLeftRadius, borderTopRightRadius, borderBottomRightRadius, borderBottomLeftRadius].map((corner) => {
    const [across = "0", down = across] = corner.split(" ");
    const pixels = (length: string, whole: number): number =>
      (parseFloat(length) || 0) * (length.endsWith("%") ? whole / 100 : 1);
    return Math.min(pixels(across, width), pixels(down, height));
  });
}

export function centerOf(target: Element | Point): Point {
  if (!(target instanceof Element)) return target;
  const { x, y, width, height } = target.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** The element whose scrolling moves this one. `null` stands for none, as for a fixed element. */
export function scrollerOf(element: Element): Element | null {
  for (let inner = element; getComputedStyle(inner).position !== "fixed";) {
    const parent = inner.assignedSlot ?? inner.parentNode;
    const outer = parent instanceof ShadowRoot ? parent.host : parent;
    if (!(outer instanceof Element) || outer === document.documentElement) return document.documentElement;
    // The body's overflow is as a rule that of the window.
    const scrolls = outer !== document.body || outer.scrollHeight > outer.clientHeight;
    if (scrolls && /auto|scroll|hidden/.test(getComputedStyle(outer).overflow)) return outer;
    inner = outer;
  }
  return null;
}

/** Where a scroller's content begins in the window. */
export function contentOrigin(scroller: Element | null): Point {
  if (scroller === null) return { x: 0, y: 0 };
  if (scroller === document.documentElement) return { x: -scrollX, y: -scrollY };
  const { x, y } = scroller.getBoundingClientRect();
  return { x: x - scroller.scrollLeft, y: y - scroller.scrollTop };
}
