// What the page shows, on each back end.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { APP, BLUE, GREEN, RED, WHITE, square, test } from "./fixtures.js";

const red = (style = ""): string => `<emberlay-effect src="red.effect.ron" style="${style}"></emberlay-effect>`;
const box = (left: number, top: number, style: string, inner: string): string =>
  `<div style="position: absolute; left: ${left}px; top: ${top}px; width: 60px; height: 60px; ${style}">${inner}</div>`;
const MIDDLE = "position: absolute; left: 30px; top: 30px";

test("the page's clips, masks, opacity, order and transforms act on an effect", async ({ site, page, backend }) => {
  await site.open(
    box(30, 30, "overflow: hidden; border-radius: 30px", red(MIDDLE)) +
      box(170, 30, "mask: linear-gradient(to right, #000 50%, #0000 50%)", red(MIDDLE)) +
      box(310, 30, "opacity: 0.5", red(MIDDLE)) +
      box(30, 180, "background: #00f; z-index: 1", "") +
      box(30, 180, "", red(MIDDLE)) +
      box(170, 180, "rotate: 45deg; scale: 0.5", red(MIDDLE)) +
      box(310, 180, "background: #00f", red(MIDDLE)),
  );
  await site.shows(
    [60, 60, RED],
    [60, 32, RED],
    [33, 33, WHITE],
    [60, 28, WHITE],
    [198, 60, RED],
    [202, 60, WHITE],
    [340, 60, [255, 128, 128]],
    [60, 210, BLUE],
    [20, 210, RED],
    [231, 210, RED],
    [222, 232, WHITE],
    [340, 210, RED],
    [290, 160, RED],
    [289, 160, WHITE],
    [389, 259, RED],
    [389, 260, WHITE],
  );
  expect(await page.evaluate(() => emberlay.status().backend)).toBe(backend);
});

test("an effect's own mask cuts it, even by an image that is too large to share", async ({ site }) => {
  const masked = (image: string): string =>
    square().replace("size: 100,", `size: 100, mask: (image: "${image}", size: (40, 40)),`);
  const wide = new PNG({ width: 2100, height: 2 });
  wide.data.fill(255);
  await site.open(
    `<emberlay-effect class="at" src="a.effect.ron"></emberlay-effect>
    <emberlay-effect class="at" src="b.effect.ron" style="left: 300px"></emberlay-effect>`,
    { "a.effect.ron": masked("builtin:circle"), "b.effect.ron": masked("wide.png"), "wide.png": PNG.sync.write(wide) },
  );
  await site.shows([100, 100, RED], [117, 117, WHITE], [317, 117, RED], [323, 100, WHITE]);
});

test("a list scrolls its effects with no script, and wakes those that come into view", async ({ site, page }) => {
  const item = (index: number): string =>
    `<emberlay-effect src="${index === 30 ? "green" : "red"}.effect.ron" style="display: block; height: 150px"></emberlay-effect>`;
  const items = Array.from({ length: 40 }, (_, index) => item(index)).join("");
  await site.open(`<div id="list" style="overflow: auto; width: 200px; height: 200px">${items}</div>`, {
    "green.effect.ron": square("#0f0"),
  });
  await site.shows([100, 30, RED], [100, 130, WHITE], [100, 199, RED], [100, 201, WHITE]);
  await page.evaluate(() => document.querySelector("#list")?.scrollTo(0, 30 * 150));
  await site.shows([100, 30, GREEN], [100, 199, RED]);

  await page.evaluate(() => {
    window.requestAnimationFrame = () => 0;
    document.querySelector("#list")?.scrollBy(0, 40);
  });
  await site.shows([100, 84, GREEN], [100, 86, WHITE], [100, 134, WHITE], [100, 136, RED]);
});

test("added light brightens a dark page, and shows on a white one", async ({ site }) => {
  const light = `<emberlay-effect src="light.effect.ron" style="${MIDDLE}"></emberlay-effect>`;
  const files = { "light.effect.ron": square("#804000", "blend: Additive") };
  await site.open(box(30, 30, "background: #000020", light) + box(170, 30, "", light), files);
  await site.shows([60, 60, [128, 64, 16]], [200, 60, [255, 191, 127]]);
});

test.describe("at a pixel ratio of 1.5", () => {
  test.use({ deviceScaleFactor: 1.5 });
  test("edges are sharp, and follow the element's size", async ({ site, page }) => {
    await site.open(red("display: block; width: 200px; height: 200px"));
    await site.shows([75, 150, RED], [74, 150, WHITE], [224, 224, RED], [224, 225, WHITE]);
    await page.evaluate(() => (effect().style.width = "400px"));
    await site.shows([225, 150, RED], [224, 150, WHITE]);
  });
});

test("a lost context comes back", async ({ site, page, backend }) => {
  test.skip(backend === "cpu", "the CPU has no context");
  await page.addInitScript(() => {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on a canvas below.
    const { getContext } = OffscreenCanvas.prototype;
    OffscreenCanvas.prototype.getContext = function (this: OffscreenCanvas, ...args: Parameters<typeof getContext>) {
      const context = getContext.apply(this, args);
      addEventListener(
        "lose",
        () => {
          if (context instanceof WebGL2RenderingContext) context.getExtension("WEBGL_lose_context")?.loseContext();
          else if (context instanceof GPUCanvasContext) context.getConfiguration()?.device.destroy();
        },
        { once: true },
      );
      return context;
    } as typeof getContext;
  });
  await site.open(red("position: absolute; left: 100px; top: 100px"));
  await site.shows([100, 100, RED]);
  const backends = await page.evaluate(async () => {
    dispatchEvent(new Event("lose"));
    const seen = new Set<unknown>();
    while (!seen.has("cpu") || emberlay.status().backend === "cpu") {
      await new Promise(requestAnimationFrame);
      if (seen.size > 0 || emberlay.status().backend === "cpu") seen.add(emberlay.status().backend);
    }
    effect().color = "#00f";
    return [...seen];
  });
  expect(backends).toEqual(["cpu", backend]);
  await site.shows([100, 100, BLUE]);
});

test("the same seed gives the picture that the desktop gives", async ({ site, page, backend }) => {
  const sparks = `Effect(version: 1, emitters: [(rate: 200, lifetime: (0.5, 1), speed: (40, 150), size: (4, 14), gravity: 90,
    shape: (kind: Circle), noise: (strength: 40), color: ("#f00", "#00f"), material: (texture: "examples/art/gem.png"))])`;
  const [effectFile, sceneFile, picture] = ["sparks.effect.ron", "sparks.scene.ron", "desktop.png"].map((name) =>
    join(APP, name),
  ) as [string, string, string];
  writeFileSync(effectFile, sparks);
  writeFileSync(
    sceneFile,
    `Scene(version: 1, size: (400, 300), background: "#fff", children: [(anchor: Fill, effect: (path: "sparks.effect.ron", seed: 7))])`,
  );
  execFileSync(process.env.EMBERLAY_PROGRAM ?? "../target/debug/emberlay", [
    "render",
    sceneFile,
    "-o",
    picture,
    "--time",
    "1",
    "--backend",
    "cpu",
  ]);
  const desktop = PNG.sync.read(readFileSync(picture));

  // The clock stands still, until the test moves it on by the desktop's frames.
  await page.addInitScript(() => {
    let [due, frame] = [[] as FrameRequestCallback[], 0];
    window.requestAnimationFrame = (run) => due.push(run);
    addEventListener("step", (event) => {
      const all = due;
      [due, frame] = [[], frame + (event as CustomEvent<number>).detail];
      for (const run of all) run((1000 * frame) / 60);
    });
  });
  await site.open(`<emberlay-effect src="sparks.effect.ron" seed="7" cover></emberlay-effect>`);
  await page.evaluate(async () => {
    await new Promise((resolve) => {
      new IntersectionObserver(() => setTimeout(resolve)).observe(effect());
    });
    for (let frame = 0; frame <= 60; frame++) dispatchEvent(new CustomEvent("step", { detail: Math.min(frame, 1) }));
  });
  expect(desktop.data.filter((channel) => channel < 200).length).toBeGreaterThan(3000);
  const worst = async (): Promise<number> =>
    (await site.picture()).data.reduce(
      (most, channel, index) => Math.max(most, Math.abs(channel - (desktop.data[index] ?? 0))),
      0,
    );
  // A GPU rounds after each of the many sprites that overlap. A particle that is a pixel off differs by a hundred levels.
  await expect.poll(worst).toBeLessThanOrEqual(backend === "cpu" ? 6 : 12);
});

test("a scene has its own size, draws texts and models, and reaches beyond its box", async ({ site, page }) => {
  const file = `Scene(version: 1, size: (100, 50), children: [
    (name: "card", anchor: Fill, fill: "#00f"),
    (pos: (150, 0), size: (40, 40), fill: "#0f0"),
    (name: "title", pos: (0, 60), text: (content: "", size: 120, bold: true, color: "#f00")),
    (pos: (200, 60), size: (80, 120), model: "examples/art/crystal.obj"),
  ])`;
  await site.open(`<emberlay-scene class="at" src="a.scene.ron" texts='{"title": "I"}'></emberlay-scene>`, {
    "a.scene.ron": file,
  });
  await site.shows([199, 149, BLUE], [201, 149, WHITE], [270, 120, GREEN], [117, 230, RED]);
  const { data, width } = await site.picture();
  expect([...data.subarray(4 * (220 * width + 340)).subarray(0, 3)]).not.toEqual(WHITE);
  await page.evaluate(() => (scene().style.width = "50px"));
  await site.shows([149, 124, BLUE], [149, 126, WHITE], [185, 110, GREEN]);
});

test("the browser compiles a custom filter, and the pipelines of looks", async ({ site, page, backend }) => {
  const files = {
    "a.scene.ron": `Scene(version: 1, size: (100, 100), children: [
      (anchor: Fill, fill: "#00f", filters: [Blur(2), Custom(path: "red.wgsl")]),
      (size: (10, 10), fill: "#00f", filters: [Custom(path: "examples/fx/halftone.wgsl")]),
    ])`,
    "red.wgsl": "fn filtered(pixel: Pixel) -> vec4f { return vec4f(1, 0, 0, 1); }",
  };
  test.skip(backend === "cpu", "the CPU runs no custom shader");
  await site.open(`<emberlay-scene class="at" src="a.scene.ron"></emberlay-scene>`, files);
  await site.shows([150, 150, RED]);
  expect(await page.evaluate(() => emberlay.status().backend)).toBe(backend);
});
