// What a first effect costs, and that the light engine has fetched each part before it runs code of it.

import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { type Page, expect } from "@playwright/test";
import type { EffectPreset } from "emberlay";
import { APP, RED, type Site, test } from "./fixtures.js";

type Source = { preset: EffectPreset } | { src: string };

const STRICT =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; require-trusted-types-for 'script'";
const RED_SQUARE = `<emberlay-effect class="at" src="red.effect.ron"></emberlay-effect>`;

function modulesOf(site: Site): string[] {
  return site.fetched.flatMap((url) => (url.endsWith(".wasm") ? basename(url, ".wasm") : [])).sort();
}

/** Of all that the page has fetched but its own files, after gzip. */
function bytesOf(site: Site): number {
  const fetched = site.fetched.filter((url) => !["/index.html", "/page.css", "/page.js", "/red.effect.ron"].includes(url));
  return fetched.reduce((sum, url) => sum + gzipSync(readFileSync(join(APP, url)), { level: 9 }).length, 0);
}

/** Plays each effect through all commands, with a frame after each. Code that is missing traps, which fails the test. */
async function exercise(page: Page, effects: Source[]): Promise<void> {
  await page.evaluate(async (all) => {
    const play = async (source: Source): Promise<void> => {
      const element = Object.assign(document.body.appendChild(document.createElement("emberlay-effect")), source);
      element.style.cssText = "position: absolute; inset: 30px; border-radius: 9px";
      await element.ready;
      const steps = [
        ...[0.1, 0.7, 1.4].map((seconds) => element.seek.bind(element, seconds)),
        () => void element.burst(),
        () => Object.assign(element.style, { rotate: "30deg", scale: "1.5" }),
        () => Object.assign(element, { color: "teal", tint: "#fff8", scale: 0.5, rate: 2, speed: 3, seed: 1 }),
        () => (element.parameters = { "emitters[0].rate": 9, "emitters[0].size": 20, "emitters[0].color": "red" }),
        () => (element.parameters = { "emitters[0].duration": 2, "emitters[0].shape.scale": [9, 9, 9] }),
        () => Object.assign(element, { emitFrom: "border", flyTo: { x: 9, y: 9 } }),
        element.emit.bind(element, 5),
        element.teleport.bind(element),
        () => Object.assign(element, { emitFrom: "box", shared: 2 }),
        () => void element.restart(),
        () => void element.stop(),
      ];
      for (const step of steps) {
        step();
        await new Promise(requestAnimationFrame);
      }
      element.remove();
    };
    await Promise.all(all.map(play));
  }, effects);
}

/** The engine lists them for a name that it does not know. */
async function presetsOf(page: Page): Promise<EffectPreset[]> {
  const message = await page.evaluate(() => {
    const element = document.body.appendChild(document.createElement("emberlay-effect"));
    element.addEventListener("error", (event) => {
      event.preventDefault();
    });
    element.setAttribute("preset", "?");
    return element.ready.catch(String);
  });
  return String(message).split("choose from ")[1]?.split(", ") as EffectPreset[];
}

for (const [backend, renderer, fileBytes] of [
  ["webgpu", "light-gpu", 715_000],
  ["cpu", "light-cpu", 690_000],
] as const) {
  test.describe(`on ${backend}`, () => {
    // A software GPU is slow.
    test.use({ backend, viewport: { width: 100, height: 100 } });

    test("all that a preset can do costs at most 500 kB", async ({ site, page }) => {
      await site.open("", {}, STRICT);
      const presets = await presetsOf(page);
      expect(presets).toContain("firework");
      await exercise(
        page,
        presets.map((preset) => ({ preset })),
      );
      expect(await page.evaluate(() => emberlay.status().backend)).toBe(backend);
      expect(modulesOf(site)).toEqual(["light", renderer]);
      console.log(`A preset on ${backend} fetches ${bytesOf(site)} bytes after gzip.`);
      expect(bytesOf(site)).toBeLessThanOrEqual(500_000);
    });

    test("a file adds only the loader", async ({ site }) => {
      await site.open(RED_SQUARE, {}, STRICT);
      await site.shows([90, 90, RED]);
      expect(modulesOf(site)).toEqual(["light", "light-files", renderer].sort());
      console.log(`A file on ${backend} fetches ${bytesOf(site)} bytes after gzip.`);
      expect(bytesOf(site)).toBeLessThanOrEqual(fileBytes);
    });

    test("every field of a file plays, and only a mask needs more than the loader", async ({ site, page }) => {
      const everyField = readFileSync("../crates/emberlay-assets/fixtures/version-1.effect.ron", "utf8").replace(
        /shader: .*/,
        "",
      );
      const additions = readFileSync("../crates/emberlay-assets/fixtures/version-1-additions.effect.ron");
      const unmasked = everyField.replace(/mask: \(image: [^)]*\),|mask: \(\n.*\n.*\n.*/g, "");
      await site.open("", { "all.effect.ron": everyField, "unmasked.effect.ron": unmasked, "additions.effect.ron": additions });
      await exercise(page, [{ src: "unmasked.effect.ron" }, { src: "additions.effect.ron" }]);
      expect(modulesOf(site)).toEqual(["light", "light-files", renderer].sort());
      const examples = readdirSync(join(APP, "examples/effects")).filter((name) => name.endsWith(".effect.ron"));
      await exercise(page, [{ src: "all.effect.ron" }, ...examples.map((name) => ({ src: `examples/effects/${name}` }))]);
      expect(modulesOf(site)).toEqual(["light", "light-files", "light-masks", renderer].sort());
    });
  });
}

test.describe("with the API of WebGPU", () => {
  test.use({ backend: "auto" });

  test("a browser that has no adapter fetches only the CPU's renderer", async ({ site, page }) => {
    await page.addInitScript(() => (GPU.prototype.requestAdapter = () => Promise.resolve(null)));
    await site.open(RED_SQUARE);
    await site.shows([100, 100, RED]);
    expect(modulesOf(site)).toEqual(["light", "light-cpu", "light-files"]);
  });

  test("the CPU draws if the GPU's renderer cannot be fetched", async ({ site, page }) => {
    await page.route("**/light-gpu.wasm", (route) => route.abort());
    await site.open(RED_SQUARE);
    await site.shows([100, 100, RED]);
    expect(await page.evaluate(() => emberlay.status().backend)).toBe("cpu");
  });
});

test("a part that cannot be fetched is an error, and the next element asks for it again", async ({ site, page }) => {
  await page.route("**/light-files.wasm", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await site.open(RED_SQUARE);
  await expect.poll(() => site.complaints.splice(0)).toEqual([expect.stringContaining("light-files.wasm")]);
  await page.evaluate((markup) => (document.body.innerHTML = markup), RED_SQUARE);
  await site.shows([100, 100, RED]);
});
