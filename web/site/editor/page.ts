// What the editor asks of the page. `emberlay-viewer/src/system/browser/page.rs` declares it.

import { messageOf } from "../../src/errors.js";
import { find } from "../dom.js";
import { type GivenFile, filesChosen } from "./files.js";

export { adopt, discard, forget, keep, keepingFailure, orphans } from "./copies.js";

/** How long a download has to begin, which may wait for a dialog. */
const DOWNLOAD_MILLISECONDS = 60_000;

export const pastes: { listener?: (text: string) => void } = {};

export function pick(extensions: string[], multiple: boolean, done: (files: GivenFile[]) => void): void {
  const accept = extensions.map((extension) => `.${extension}`).join();
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple });
  input.addEventListener("change", () => {
    if (input.files?.length) filesChosen(input.files).then(done).catch(complain);
  });
  input.click();
}

export function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, DOWNLOAD_MILLISECONDS);
}

/** A fragment is never sent to the server. */
export function copyLink(letters: string): void {
  const link = new URL(`#open=${letters}`, location.href).href;
  Promise.resolve()
    .then(() => navigator.clipboard.writeText(link))
    .catch(() => {
      complain(`this browser does not let the page copy, so take the link from here: ${link} `);
    });
}

export function paste(): void {
  Promise.resolve()
    .then(() => navigator.clipboard.readText())
    .then(pastes.listener, () => {
      complain("this browser does not let a menu read the clipboard: paste with the keyboard");
    });
}

export function setTitle(title: string): void {
  document.title = title;
}

export function complain(error: unknown): void {
  const form = find(document, "#complaint", HTMLFormElement);
  find(form, "span", HTMLElement).textContent = `That has not worked: ${messageOf(error)}.`;
  form.hidden = false;
  form.onreset = () => {
    form.hidden = true;
  };
}

export function stop(cause: string): void {
  showScreen("#stopped", cause);
}

/** Shows one of the page's own screens in place of the editor. The first cause stays, since later ones follow from it. */
export function showScreen(selector: string, cause: string): void {
  const screen = find(document, selector, HTMLElement);
  if (screen.hidden) find(screen, "small", HTMLElement).textContent = cause;
  screen.hidden = false;
  find(document, "#loading", HTMLElement).hidden = true;
}
