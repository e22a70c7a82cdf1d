// The two pages, which every contender fills in its own way.

export const [WIDTH, HEIGHT] = [800, 600];
export const CROWD = 10_000;
export const [ITEMS, ITEM_HEIGHT, PER_ITEM] = [200, 60, 50];
/** Particles live from 1 to 2 seconds. */
export const MEAN_LIFE = 1.5;
export const SIZE = 6;

/** The top speed of each page's particles, in pixels a second. */
export const SPEEDS = { crowd: 200, list: 25 };
export type Workload = keyof typeof SPEEDS;

export interface Scene {
  workload: Workload;
  /** Holds the items, and scrolls in the list. */
  view: HTMLElement;
  /** One for the crowd. */
  items: HTMLElement[];
  itemHeight: number;
  particlesEach: number;
  speed: number;
}

export interface Contender {
  /** Called in each frame, after scrolling. */
  frame?: (seconds: number) => void;
  /** How many particles are in view. */
  count: () => number;
}

export function layOut(workload: Workload): Scene {
  const [count, itemHeight, particlesEach] = workload === "crowd" ? [1, HEIGHT, CROWD] : [ITEMS, ITEM_HEIGHT, PER_ITEM];
  document.body.style.cssText = "margin: 0; background: #123; color: #fff";
  const view = document.body.appendChild(document.createElement("div"));
  view.style.cssText = `width: ${WIDTH}px; height: ${HEIGHT}px; overflow: hidden`;
  const items = Array.from({ length: count }, (_, index) => {
    const item = view.appendChild(document.createElement("div"));
    item.style.cssText = `position: relative; height: ${itemHeight}px`;
    item.textContent = `Item ${index}`;
    return item;
  });
  return { workload, view, items, itemHeight, particlesEach, speed: SPEEDS[workload] };
}

/** For a contender with one canvas over the page: each item's centre in the view, or nothing while it is out of view. */
export function centersInView({ view, items, itemHeight }: Scene): (number | undefined)[] {
  const { scrollTop } = view;
  return items
    .map((_, index) => (index + 0.5) * itemHeight - scrollTop)
    .map((y) => (y > -itemHeight && y < HEIGHT + itemHeight ? y : undefined));
}

export function overlay(canvas: HTMLCanvasElement): void {
  canvas.style.cssText = "position: fixed; left: 0; top: 0; pointer-events: none";
  document.body.append(canvas);
}

export function dot(): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
  const context = canvas.getContext("2d");
  if (context) {
    context.fillStyle = "#fff";
    context.arc(8, 8, 8, 0, 2 * Math.PI);
    context.fill();
  }
  return canvas;
}
