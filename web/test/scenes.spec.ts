// How `<emberlay-scene>` behaves in a page.

import { expect } from "@playwright/test";
import { BLUE, GREEN, RED, WHITE, test } from "./fixtures.js";

const FILES = {
  "a.scene.ron": `Scene(version: 1, size: (100, 100), children: [
    (name: "card", anchor: Fill, fill: "#f00", children: [(name: "icon", size: (20, 20), image: "builtin:white")]),
  ], motion: (
    flags: {"done": false},
    timelines: [
      (name: "wait"),
      (name: "slide", markers: [(0.3, "there")], tracks: [(node: "card", property: "pos.x", keys: [(0, 0), (0.3, 150)])]),
      (name: "gone", tracks: [(node: "card", property: "opacity", keys: [(0, 0)])]),
    ],
    transitions: [(to: "slide", trigger: "go"), (from: "slide", to: "gone", when: [Is("done")])],
  ))`,
};
const SCENE = `<emberlay-scene class="at" src="a.scene.ron"></emberlay-scene>`;

for (const reducedMotion of ["no-preference", "reduce"] as const) {
  test(`triggers, markers, flags and hits work, and a scene at rest takes no frames (${reducedMotion})`, async ({
    site,
    page,
  }) => {
    await page.emulateMedia({ reducedMotion });
    await site.open(SCENE, FILES);
    await site.comesToRest();
    const heard = await page.evaluate(async () => {
      const events: string[] = [];
      for (const type of ["timelinestart", "marker"] as const)
        scene().addEventListener(type, ({ detail }) => events.push(detail.name));
      scene().trigger("go");
      return [await scene().marker("there"), events, scene().hit({ clientX: 260, clientY: 110 }), scene().nodeRect("card")?.x];
    });
    expect(heard).toEqual([true, ["slide", "there"], ["icon", "card"], expect.closeTo(150)]);
    await site.shows([300, 150, RED], [150, 150, WHITE]);
    await page.evaluate(() => (scene().values = { done: true }));
    await site.shows([300, 150, WHITE]);
  });
}

test("code sets colours, images and properties, and hears of a wrong name", async ({ site, page }) => {
  await site.open(SCENE, FILES);
  const message = await page.evaluate(async () => {
    const image = new ImageData(Uint8ClampedArray.of(0, 255, 0, 255), 1);
    await scene().setImage("icon", image);
    scene().setColor("card", "blue");
    scene().set("icon", "pos", [50, 50]);
    return new Promise<string>((resolve) => {
      scene().addEventListener("error", (event) => {
        event.preventDefault();
        resolve(event.message);
      });
      scene().setHidden("crad", true);
    });
  });
  expect(message).toContain("card");
  expect(site.complaints.splice(0)).toHaveLength(1);
  await site.shows([110, 110, BLUE], [160, 160, GREEN]);
});

test("each ready scene opens and closes", async ({ site, page }) => {
  const names = ["reward-popup", "card-reveal", "level-up-banner", "combo-counter", "toast"];
  await site.open(names.map((name) => `<emberlay-scene preset="${name}" style="width: 70px"></emberlay-scene>`).join(""));
  const closed = await page.locator("emberlay-scene").evaluateAll((all: ReturnType<typeof scene>[]) =>
    Promise.all(
      all.map((one) => {
        one.trigger("close");
        return one.marker("closed");
      }),
    ),
  );
  expect(closed).toEqual(names.map(() => true));
  await site.comesToRest();
});
