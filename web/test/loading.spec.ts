// What is fetched, and what a page hears of files that are wrong.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Page, expect } from "@playwright/test";
import type { EffectProperties } from "emberlay";
import { APP, ORIGIN, RED, square, test } from "./fixtures.js";

const RED_SQUARE = `<emberlay-effect class="at" src="red.effect.ron"></emberlay-effect>`;

function errorOf(page: Page, properties: EffectProperties): Promise<[string, string, number, number]> {
  return page.evaluate(
    (given) =>
      new Promise((resolve) => {
        const element = document.body.appendChild(document.createElement("emberlay-effect"));
        element.addEventListener("error", (event) => {
          event.preventDefault();
          resolve([event.message, event.filename, event.lineno, event.colno]);
        });
        Object.assign(element, given);
      }),
    properties,
  );
}

test.describe("with WebGPU", () => {
  test.use({ backend: "auto" });
  test("a browser that lacks it draws with the CPU", async ({ site, page }) => {
    await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
    await site.open(RED_SQUARE);
    await site.shows([100, 100, RED]);
    expect(await page.evaluate(() => emberlay.status().backend)).toBe("cpu");
  });

  test("a custom shader brings the full engine", async ({ site }) => {
    const files = {
      "red.effect.ron": square("#00f", `shader: (path: "red.wgsl")`),
      "red.wgsl": "fn material(surface: Surface) -> vec4f { return vec4f(1, 0, 0, 1); }",
    };
    await site.open(RED_SQUARE, files);
    await site.shows([100, 100, RED]);
  });
});

test("the browser decodes images, and any other format brings the full engine", async ({ site, page }) => {
  const textured = (path: string): string => square("#fff").replace("builtin:white", path);
  const tga = Buffer.from([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 0, 0, 255]);
  await site.open(`<emberlay-effect class="at" src="火 花/a.effect.ron"></emberlay-effect>`, {
    "火 花/a.effect.ron": `\uFEFF${textured("..\\\\examples\\\\art\\\\gem.png").replaceAll("\n", "\r\n")}`,
    "b.effect.ron": textured("red.tga"),
    "red.tga": tga,
  });
  const engines = (): string[] => site.fetched.flatMap((url) => /(light|full)\.wasm/.exec(url)?.[0] ?? []);
  expect([engines(), site.fetched.at(-1)]).toEqual([["light.wasm"], "/examples/art/gem.png"]);
  await page.evaluate(() => (effect().src = "b.effect.ron"));
  await site.shows([100, 100, RED]);
  expect(engines()).toEqual(["light.wasm", "full.wasm"]);
});

test("a wrong file is an error with its position, and other effects play on", async ({ site, page }) => {
  await site.open(RED_SQUARE, {
    "typo.effect.ron": "Effect(version: 1, emitters: [\n  (rtae: 3),\n])",
    "lacks.effect.ron": square().replace("builtin:white", "//elsewhere.invalid/a.png"),
    "broken.effect.ron": square().replace("builtin:white", "broken.png"),
    "broken.png": "no image",
  });
  expect(await errorOf(page, { src: "typo.effect.ron" })).toEqual([
    expect.stringContaining("rate"),
    `${ORIGIN}/typo.effect.ron`,
    2,
    4,
  ]);
  const wrong: [EffectProperties, string][] = [
    [{ src: "none.effect.ron" }, "none.effect.ron: there is no such file"],
    [{ src: "lacks.effect.ron" }, "there is no such file"],
    [{ src: "broken.effect.ron" }, "broken.png"],
    [{ src: "examples/clips.scene.ron" }, "Effect"],
    [{ preset: "sprakle" as "sparkle" }, "sparkle"],
    [{ effect: { emitters: [{ lifetime: -1 }] } }, "emitters[0].lifetime"],
    [{ preset: "fire", parameters: { heet: 1 } }, "heet is no parameter"],
    [{ preset: "fire", color: "rde" }, "is no colour"],
    [{ preset: "fire", rate: "many" as unknown as number }, "is no number"],
  ];
  for (const [properties, words] of wrong) expect((await errorOf(page, properties))[0]).toContain(words);
  expect(site.fetched.filter((url) => !url.startsWith("/"))).toEqual([]);
  await site.shows([100, 100, RED]);
});

test("a Unity package plays", async ({ site, page }) => {
  const folder = join(APP, "unity", "0123456789abcdef0123456789abcdef");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "pathname"), "Assets/Puff.prefab");
  const components = [
    [4, "Transform"],
    [198, "ParticleSystem"],
    [199, "ParticleSystemRenderer"],
  ] as const;
  const prefab = [
    "%YAML 1.1\n--- !u!1 &1\nGameObject:\n  m_Name: Puff\n  m_IsActive: 1\n  m_Component:",
    ...components.map(([id]) => `  - component: {fileID: ${id}}`),
    ...components.map(([id, name]) => `--- !u!${id} &${id}\n${name}:\n  m_GameObject: {fileID: 1}`),
  ];
  writeFileSync(join(folder, "asset"), `${prefab.join("\n")}\n`);
  execFileSync("tar", ["czf", "../puff.unitypackage", basename(folder)], { cwd: dirname(folder) });
  await site.open(`<emberlay-effect class="at" src="puff.unitypackage"></emberlay-effect>`);
  await page.evaluate(() => {
    effect().emit(3);
  });
  await expect.poll(() => page.evaluate(() => effect().particleCount)).toBe(3);
  expect(site.complaints.splice(0)).toEqual([expect.stringContaining("only a script would make it emit")]);
});
