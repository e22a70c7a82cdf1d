// Starts the editor, and gives it what the address names and what is dropped.

import initialize, { Playground } from "../../generated/editor.js";
import { messageOf } from "../../src/errors.js";
import { find } from "../dom.js";
import { type Copy, loadCopies } from "./copies.js";
import { filesDropped } from "./files.js";
import { complain, pastes, showScreen } from "./page.js";

/** With Ctrl, these are the editor's and not the browser's. eframe sees to O and S. */
const KEYS = new Set(["d", "e", "k", "y"]);

const canvas = find(document, "canvas", HTMLCanvasElement);
try {
  await initialize({ module_or_path: new URL("editor.wasm", import.meta.url) });
  const copy = await loadCopies();
  const editor = await Playground.start(canvas).catch((error: unknown) => {
    showScreen("#no-gpu", messageOf(error));
  });
  if (editor) {
    find(document, "#loading", HTMLElement).hidden = true;
    listen(editor);
    if (!copy || !restore(editor, copy)) editor.showGallery();
    followAddress(editor);
    canvas.focus();
  }
} catch (error) {
  showScreen("#stopped", messageOf(error));
}

function restore(editor: Playground, copy: Copy): boolean {
  try {
    editor.restore(copy);
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

function followAddress(editor: Playground): void {
  const wanted = new URLSearchParams(location.hash.slice(1));
  // A reload is to bring back the edits, and not what they started from.
  history.replaceState(null, "", location.pathname);
  const [letters, preset] = [wanted.get("open"), wanted.get("preset")];
  try {
    if (letters !== null) editor.openLink(letters);
    else if (preset !== null) editor.openPreset(preset);
  } catch (error) {
    complain(error);
  }
}

function listen(editor: Playground): void {
  addEventListener("hashchange", () => {
    followAddress(editor);
  });
  pastes.listener = (text) => {
    editor.paste(text);
  };
  canvas.addEventListener("webglcontextlost", () => {
    showScreen("#stopped", "the browser has taken the GPU away");
  });
  const capture = { capture: true };
  addEventListener(
    "keydown",
    (event) => {
      if ((event.ctrlKey || event.metaKey) && KEYS.has(event.key.toLowerCase())) event.preventDefault();
    },
    capture,
  );
  addEventListener(
    "dragover",
    (event) => {
      event.preventDefault();
      // A drag sends no mouse events, and the field under the pointer is to get the file.
      canvas.dispatchEvent(new MouseEvent("mousemove", { clientX: event.clientX, clientY: event.clientY, bubbles: true }));
    },
    capture,
  );
  addEventListener(
    "drop",
    (event) => {
      event.preventDefault();
      event.stopPropagation();
      canvas.dispatchEvent(new DragEvent("dragleave"));
      canvas.focus();
      if (!event.dataTransfer?.types.includes("Files")) return;
      filesDropped(event.dataTransfer)
        .then((files) => {
          editor.take(files);
        })
        .catch(complain);
    },
    capture,
  );
}
