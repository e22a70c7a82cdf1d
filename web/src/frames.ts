// One animation frame for all elements, and none while nothing moves in view.

import { engineEvents, engines } from "./engine.js";
import type { Cell, Renderer } from "./renderer.js";
import type { View } from "./view.js";

/** The views that are playing, by their ids. */
export const views = new Map<number, View>();
/** Those that need the next frame. */
const awake = new Set<View>();
let isRequested = false;

engineEvents.addEventListener("redraw", redrawAll);

export function redrawAll(): void {
  for (const view of views.values()) view.redraw();
}

export function wake(view: View): void {
  awake.add(view);
  if (!isRequested) requestAnimationFrame(frame);
  isRequested = true;
}

export function forget(view: View): void {
  awake.delete(view);
  views.delete(view.id);
}

function frame(milliseconds: number): void {
  isRequested = false;
  const due = [...awake];
  awake.clear();
  // All reading of the layout comes before any writing, so that the page is laid out once.
  for (const view of due) view.measure();
  for (const engine of engines) {
    engine.stage.beginFrame(milliseconds / 1000);
    const cells = due.filter((view) => view.engine === engine).flatMap((view) => view.update() ?? []);
    draw(engine.renderer, cells);
  }
  // Listeners may add and remove elements, so they come last.
  for (const happening of engines.flatMap(({ stage }) => stage.takeHappenings())) {
    const { id, kind, name, node } = happening;
    happening.free();
    views.get(id)?.client.happened(kind, { name, node });
  }
  for (const view of due) view.endFrame();
}

function draw(renderer: Renderer, cells: Cell[]): void {
  try {
    renderer.draw(cells);
  } catch (error) {
    // A picture that is past a limit must not take the others with it.
    if (cells.length > 1) {
      for (const cell of cells) draw(renderer, [cell]);
    } else {
      for (const { id } of cells) views.get(id)?.fail(error);
    }
  }
}
