// What an element has in its shadow root: a box that takes no clicks and adds nothing to any scroll range, with the canvas in it.

import { PROBE_DISTANCE } from "./geometry.js";
import { Surface } from "./surface.js";

const STYLE = `
:host { display: inline-block; position: relative; pointer-events: none }
:host([hidden]) { display: none }
:host([cover]) { display: block; position: absolute; inset: 0; border-radius: inherit }
slot { pointer-events: auto }
div { position: absolute; inset: 0; contain: layout; pointer-events: none; direction: ltr }
:host([behind]) slot { display: block; position: relative }
canvas, i, b { position: absolute; left: 0; top: 0 }
b { right: 0; bottom: 0 }
i + i { left: ${String(PROBE_DISTANCE)}px }
i + i + i { left: 0; top: ${String(PROBE_DISTANCE)}px }
`;

let sheet: CSSStyleSheet | undefined;

export class Layer {
  readonly box = document.createElement("div");
  readonly surface = new Surface();
  /** As large as all that the element may show, to learn when any of that comes into view. */
  readonly reach = document.createElement("b");
  readonly probes = [document.createElement("i"), document.createElement("i"), document.createElement("i")] as const;
  readonly #slot = document.createElement("slot");

  constructor(host: HTMLElement) {
    // A Content Security Policy that forbids inline styles allows a constructed sheet.
    if (sheet === undefined) (sheet = new CSSStyleSheet()).replaceSync(STYLE);
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    this.box.ariaHidden = "true";
    this.box.append(...this.probes, this.reach, this.surface.canvas);
    root.append(this.#slot, this.box);
  }

  /** Puts the picture behind the element's children, or in front of them. */
  setBehind(isBehind: boolean): void {
    if (isBehind) this.#slot.before(this.box);
    else this.#slot.after(this.box);
  }
}
