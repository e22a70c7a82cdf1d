import { status } from "emberlay";
import { find } from "./dom.js";
import { showInventory } from "./inventory.js";
import { showPieces } from "./pieces.js";

const BACKENDS = { webgpu: "WebGPU", webgl2: "WebGL2", cpu: "the processor, since this browser offers no WebGPU" };

showInventory();
showPieces();

find(document, "#theme", HTMLElement).addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

const footer = find(document, "#status", HTMLElement);
// Neither event bubbles, so both are captured.
document.addEventListener(
  "load",
  () => {
    const { backend } = status();
    if (backend) footer.textContent = `Drawn with ${BACKENDS[backend]}.`;
  },
  true,
);
document.addEventListener(
  "error",
  (event) => {
    if (event instanceof ErrorEvent) footer.textContent = `The effects cannot play here: ${event.message}`;
  },
  true,
);
