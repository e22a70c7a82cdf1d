// Effects on elements whose markup stays as it is, and at points.

import type { EffectPreset } from "../generated/schema.js";
import { EffectElement, type EffectProperties } from "./effect.js";
import { followers } from "./element.js";
import type { Point } from "./geometry.js";

export interface AttachOptions extends EffectProperties {
  /** Whether the effect lies behind the element, and not in front. */
  behind?: boolean;
  /** Whether the effect plays one burst and then removes itself. At a point it always does. */
  once?: boolean;
  /** Whether the effect lies over the whole page, outside all clips, as a flight out of a list must. At a point it always does. */
  onTop?: boolean;
}

/** What the effect takes from its element in each frame. */
const FOLLOWED = ["transform", "transformOrigin", "translate", "rotate", "scale", "opacity", "visibility", "zIndex"] as const;

/**
 * Plays an effect on an element, or one burst at a point of the window, such as a click.
 *
 * It returns the effect's own element, whose `remove` takes it away. That of an element which has left the page goes by itself.
 */
export function attach(
  where: HTMLElement | Point | { clientX: number; clientY: number },
  options: EffectPreset | AttachOptions,
): EffectElement {
  const isElement = where instanceof Element;
  const given: AttachOptions = typeof options === "string" ? { preset: options } : options;
  const { behind = false, once = false, onTop = false, ...properties } = given;
  const playsOnce = once || !isElement;
  const effect = Object.assign(new EffectElement(), properties, playsOnce && { autoplay: false });
  if (!isElement) {
    const { x, y } = "clientX" in where ? { x: where.clientX, y: where.clientY } : where;
    float(effect, new DOMRect(x, y));
  } else if (onTop) {
    float(effect, where.getBoundingClientRect());
    follow(effect, where, () => boxStyle(where.getBoundingClientRect()));
  } else {
    lay(effect, where, behind);
  }
  if (playsOnce)
    void effect.burst().then(() => {
      effect.remove();
    });
  return effect;
}

type Style = Partial<Record<keyof CSSStyleDeclaration & string, string>>;

function boxStyle({ x, y, width, height }: Pick<DOMRect, "x" | "y" | "width" | "height">): Style {
  const pixels = (length: number): string => `${String(length)}px`;
  return { left: pixels(x), top: pixels(y), width: pixels(width), height: pixels(height) };
}

/** A popover is in the top layer, which is above dialogs too. */
function float(effect: EffectElement, box: DOMRect): void {
  const plain = {
    position: "fixed",
    inset: "auto",
    margin: "0",
    padding: "0",
    border: "0",
    background: "none",
    overflow: "visible",
  };
  Object.assign(effect.style, plain, boxStyle(box));
  effect.popover = "manual";
  document.body.append(effect);
  effect.showPopover();
}

/** As a sibling the effect has the element's clips and its place in the order, and suits an `<img>` or an `<input>` too. */
function lay(effect: EffectElement, element: HTMLElement, isBehind: boolean): void {
  const parent = element.parentElement;
  if (!element.isConnected) throw new Error("an effect can be attached only to an element that is in the page");
  // The parent must hold the effect for a list to scroll it, and only a positioned element is drawn over one.
  const undo = [parent !== document.body && parent, isBehind && element].flatMap((changed) => (changed ? position(changed) : []));
  const style = getComputedStyle(element);
  const measure = (): Style => ({
    ...Object.fromEntries(FOLLOWED.map((name) => [name, style[name]])),
    ...boxStyle({ x: element.offsetLeft, y: element.offsetTop, width: element.offsetWidth, height: element.offsetHeight }),
    position: style.position === "fixed" ? "fixed" : "absolute",
    display: element.checkVisibility() ? "block" : "none",
  });
  Object.assign(effect.style, { margin: "0" }, measure());
  effect.slot = element.slot;
  follow(effect, element, measure, undo);
  if (isBehind) element.before(effect);
  else element.after(effect);
}

function follow(effect: EffectElement, element: HTMLElement, measure: () => Style, undo: (() => void)[] = []): void {
  let last = "";
  followers.set(effect, {
    element,
    release() {
      for (const step of undo.splice(0)) step();
    },
    measure() {
      const style = element.isConnected ? measure() : undefined;
      return () => {
        const now = JSON.stringify(style ?? null);
        if (now === last) return;
        last = now;
        if (style) Object.assign(effect.style, style);
        else if (effect.popover === null) effect.remove();
        // A flight outlives the button that has started it.
        else
          void effect.stop().then(() => {
            effect.remove();
          });
      };
    },
  });
}

const positioned = new WeakMap<HTMLElement, { users: number; was: string }>();

/** Gives a static element `position: relative`, and returns what takes that back. */
function position(element: HTMLElement): () => void {
  const entry = positioned.get(element) ?? { users: 0, was: element.style.position };
  if (entry.users === 0 && getComputedStyle(element).position !== "static") return () => undefined;
  positioned.set(element, entry);
  entry.users += 1;
  element.style.position = "relative";
  return () => {
    if (--entry.users > 0) return;
    element.style.position = entry.was;
    positioned.delete(element);
  };
}
