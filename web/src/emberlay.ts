// The package: two elements, and a function that makes one of them.

import { EffectElement } from "./effect.js";
import { engines } from "./engine.js";
import { views } from "./frames.js";
import type { Backend } from "./options.js";
import { SceneElement } from "./scene.js";

export type * from "../generated/schema.js";
export { type AttachOptions, attach } from "./attach.js";
export type { EffectEventMap, EffectProperties, ParameterValue } from "./effect.js";
export { LoadError } from "./errors.js";
export type { Point } from "./geometry.js";
export { type Backend, type Options, configure } from "./options.js";
export type { SceneEventMap, SceneProperties } from "./scene.js";
export type { EventDetail } from "./view.js";
export { EffectElement, SceneElement };

export interface Status {
  /** What draws now. There is none before the first element has loaded. */
  backend: Backend | undefined;
  /** How many elements have something loaded. */
  elements: number;
  /** The size of the WebAssembly memory. It is used again, and never shrinks. */
  memoryBytes: number;
}

export function status(): Status {
  const memoryBytes = engines.reduce((sum, { memory }) => sum + memory.buffer.byteLength, 0);
  return { backend: engines.at(-1)?.renderer.backend, elements: views.size, memoryBytes };
}

declare global {
  interface HTMLElementTagNameMap {
    "emberlay-effect": EffectElement;
    "emberlay-scene": SceneElement;
  }
}

EffectElement.define("emberlay-effect");
SceneElement.define("emberlay-scene");
