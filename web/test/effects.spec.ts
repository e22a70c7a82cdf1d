// How `<emberlay-effect>` and `attach` behave in a page.

import { expect } from "@playwright/test";
import { BLUE, GREEN, RED, WHITE, square, test } from "./fixtures.js";

const RED_SQUARE = `<emberlay-effect class="at" src="red.effect.ron"></emberlay-effect>`;

test("an effect takes no clicks and no room, and adds no scroll bar", async ({ site, page }) => {
  await site.open(`<div id="list" style="overflow: auto; width: 60px; height: 60px; position: relative">
    <button style="display: block; width: 60px; height: 60px"></button><emberlay-effect cover src="red.effect.ron"></emberlay-effect></div>
    <emberlay-effect src="red.effect.ron" style="position: absolute; right: 0; bottom: 0"></emberlay-effect>`);
  await site.shows([30, 30, RED], [390, 290, RED]);
  const facts = await page.evaluate(() => {
    const ranges = [document.querySelector("#list"), document.documentElement].map((box) => [
      box?.scrollWidth,
      box?.scrollHeight,
    ]);
    return [document.elementFromPoint(30, 30)?.tagName, document.elementFromPoint(390, 290)?.tagName, ranges];
  });
  expect(facts).toEqual([
    "BUTTON",
    "HTML",
    [
      [60, 60],
      [400, 300],
    ],
  ]);
});

test("an effect lies in front of its children or behind them, and they take clicks", async ({ site, page }) => {
  await site.open(
    `<emberlay-effect class="at" src="red.effect.ron"><div style="width: 40px; height: 40px; background: #00f"></div></emberlay-effect>`,
  );
  await site.shows([120, 120, RED]);
  await page.evaluate(() => effect().toggleAttribute("behind"));
  await site.shows([120, 120, BLUE], [90, 120, RED]);
  expect(await page.evaluate(() => document.elementFromPoint(120, 120)?.tagName)).toBe("DIV");
});

test("an attached effect follows its element in a list, and leaves nothing behind", async ({ site, page }) => {
  const list = `<div id="list" style="overflow: auto; height: 150px"><input style="display: block; margin: 100px; width: 40px; height: 40px; padding: 0; border: 0; background: #00f"></div>`;
  await site.open(list);
  const input = page.locator("input");
  await input.evaluate((element: HTMLElement) => void emberlay.attach(element, { src: "red.effect.ron", behind: true }));
  await site.shows([120, 120, BLUE], [90, 120, RED], [120, 149, RED], [120, 151, WHITE]);
  await input.evaluate((element: HTMLElement) => {
    element.style.translate = "150px 0";
    element.parentElement?.scrollBy(0, 50);
    emberlay.attach(element, { src: "red.effect.ron", color: "lime", scale: 0.2 });
  });
  await site.shows([90, 70, WHITE], [240, 70, RED], [255, 70, BLUE], [270, 70, GREEN]);
  await input.evaluate((element) => {
    element.remove();
  });
  await expect(page.locator("emberlay-effect")).toHaveCount(0);
  await expect(page.locator("#list")).toHaveCSS("position", "static");
});

test("a burst at a point shows above a dialog, and removes itself", async ({ site, page }) => {
  await site.open(`<dialog style="width: 200px; height: 200px"></dialog>`);
  await page.evaluate(() => {
    document.querySelector("dialog")?.showModal();
    emberlay.attach({ clientX: 200, clientY: 150 }, { src: "red.effect.ron" });
  });
  await site.shows([152, 102, RED], [148, 102, WHITE]);
  await page.evaluate(() => {
    effect().clear();
    emberlay.attach({ x: 0, y: 0 }, "tap");
  });
  await expect(page.locator("emberlay-effect")).toHaveCount(0);
});

test("coins fly to another element, also out of view, and each arrival is an event", async ({ site, page }) => {
  await site.open(
    `<emberlay-effect preset="coins" autoplay="false" fly-to="#purse" style="margin-top: 2000px"></emberlay-effect><b id="purse"></b>`,
  );
  const heard = await page.evaluate(async () => {
    const events: string[] = [];
    for (const type of ["arrive", "finish"] as const) effect().addEventListener(type, () => events.push(type));
    await effect().burst();
    return events;
  });
  expect(heard).toEqual([...Array<string>(12).fill("arrive"), "finish"]);
  await site.comesToRest();
});

test("a flight ends on its target under a turned and scaled parent", async ({ site, page }) => {
  await site.open(`<div class="at" style="rotate: 70deg; scale: 0.5"><emberlay-effect></emberlay-effect></div>`);
  await page.evaluate(() => {
    const material = { texture: "builtin:white" };
    const emitter = { rate: 300, lifetime: 1, speed: 0, size: 40, color: "#f00", material };
    Object.assign(effect(), { effect: { emitters: [emitter] }, flyTo: { x: 350, y: 100 } });
  });
  await site.shows([330, 100, RED], [330, 140, WHITE], [380, 100, WHITE]);
});

test("controls and parameters act while an effect plays", async ({ site, page }) => {
  await site.open(`<emberlay-effect class="at"></emberlay-effect>`);
  const counts = await page.evaluate(async () => {
    const count = async (): Promise<number> => {
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      return effect().particleCount;
    };
    const material = { texture: "builtin:white", blend: "Alpha" } as const;
    effect().effect = { emitters: [{ name: "dots", rate: 0, lifetime: 1000, speed: 0, size_over_life: [1, 1], material }] };
    effect().emit(3);
    await effect().ready;
    const first = await count();
    effect().clear();
    const second = await count();
    effect().parameters = { "emitters.dots.color": "rgb(0 0 255)", "emitters[0].size": [80, 80] };
    effect().emit(2, "dots");
    return [first, second, await count()];
  });
  expect(counts).toEqual([3, 0, 2]);
  await site.shows([138, 138, BLUE], [142, 138, WHITE]);
  await page.evaluate(() => {
    effect().pause();
  });
  await site.comesToRest();
  await site.shows([138, 138, BLUE]);
});

test("an effect plays on when it is moved, and starts anew with another source", async ({ site, page }) => {
  await site.open(`${RED_SQUARE}<div style="position: absolute; left: 150px"></div>`, { "green.effect.ron": square("#0f0") });
  await page.evaluate(() => document.querySelector("div")?.append(effect()));
  await site.shows([250, 100, RED], [100, 100, WHITE]);
  await page.evaluate(() => {
    effect().setAttribute("src", "green.effect.ron");
  });
  await site.shows([250, 100, GREEN]);
  expect(site.fetched.filter((url) => url.endsWith(".ron"))).toEqual(["/red.effect.ron", "/green.effect.ron"]);
});

test("a loop out of view costs no frame, unless it reaches into view", async ({ site, page }) => {
  await site.open(
    `<div style="height: 3000px"></div><emberlay-effect class="at" src="red.effect.ron" scale="8"></emberlay-effect>`,
  );
  await site.shows([100, 100, RED]);
  await page.evaluate(() => {
    scrollTo(0, 2000);
  });
  await site.comesToRest();
  expect(await page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.width)).toBe(0);
  await page.evaluate(() => {
    scrollTo(0, 400);
  });
  await site.shows([100, 98, RED], [100, 102, WHITE]);
});

test("an effect shows where it reaches the window from an element that has never been in it", async ({ site }) => {
  await site.open(`<emberlay-effect src="red.effect.ron" scale="10" style="position: absolute; top: -400px"></emberlay-effect>`);
  await site.shows([100, 98, RED], [100, 102, WHITE]);
});

test("with reduced motion a loop is a still, and a burst is only its events", async ({ site, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const late = square().replace("(count: 1)", "(time: 1, count: 1)");
  const once = square().replace("duration: 1000", "looping: false").replace("lifetime: 1000", "lifetime: 2");
  await site.open(RED_SQUARE.replace("red", "late"), { "late.effect.ron": late, "once.effect.ron": once });
  await site.comesToRest();
  await site.shows([100, 100, RED]);
  const widths = await page.evaluate(async () => {
    const burst = emberlay.attach({ x: 300, y: 100 }, { src: "once.effect.ron" });
    const seen = new Set<number | undefined>();
    for (; burst.isConnected; await new Promise(requestAnimationFrame))
      seen.add(burst.shadowRoot?.querySelector("canvas")?.width);
    return [...seen];
  });
  expect(widths).toEqual([0]);
});

test("memory is level after 1,000 elements have come and gone", async ({ site, page }) => {
  await site.open("");
  const devTools = await page.context().newCDPSession(page);
  const round = async (): Promise<number[]> => {
    const { elements, memoryBytes } = await page.evaluate(async () => {
      for (let batch = 0; batch < 10; batch++) {
        const one = (index: number): string =>
          `<emberlay-effect class="at" ${index % 10 ? 'preset="sparkle"' : 'src="examples/fx/frost.effect.ron"'}></emberlay-effect>`;
        document.body.innerHTML = Array.from({ length: 100 }, (_, index) => one(index)).join("");
        await Promise.all([...document.querySelectorAll("emberlay-effect")].map((element) => element.ready));
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      }
      document.body.innerHTML = "";
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      return emberlay.status();
    });
    await devTools.send("HeapProfiler.collectGarbage");
    const { nodes } = await devTools.send("Memory.getDOMCounters");
    return [elements, nodes, memoryBytes, (await devTools.send("Runtime.getHeapUsage")).usedSize];
  };
  const [, nodes = 0, engineBytes = 0, heapBytes = 0] = await round();
  const after = await round();
  expect(after[0]).toBe(0);
  expect(after[1]).toBeLessThanOrEqual(nodes + 20);
  // That is less than 400 bytes for each element, which holds several kilobytes.
  expect(after[2]).toBeLessThanOrEqual(engineBytes + 400_000);
  expect(after[3]).toBeLessThanOrEqual(heapBytes + 400_000);
});
