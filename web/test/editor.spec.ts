// The editor is one canvas, so these go by its keys, its title, its pixels and what it downloads.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Page, expect } from "@playwright/test";
import { PNG } from "pngjs";
import { BLUE, GREEN, ORIGIN, type Rgb, square, test } from "./fixtures.js";

const EDITOR = `${ORIGIN}/site/editor.html`;
const PROGRAM = process.env.EMBERLAY_PROGRAM ?? "../target/debug/emberlay";
/** Near the middle of the stage and off its handles, in a window that is too narrow for panels beside it. */
const STAGE = [185, 215] as const;

const SCENE = `Scene(version: 1, size: (100, 100), background: "#f00", duration: 0.2, children: [
    Node(size: (100, 100), effect: (path: "fx/tile.effect.ron")),
])`;
const TILE = square("#fff").replace("builtin:white", "../art/瓦.png");

test.use({ viewport: { width: 400, height: 600 }, permissions: ["clipboard-read", "clipboard-write"] });

function png(color: Rgb): Buffer {
  const image = new PNG({ width: 4, height: 4 });
  image.data.fill(Buffer.from([...color, 255]));
  return PNG.sync.write(image);
}

/** Writes files, and returns their folder. */
function write(folder: string, files: Record<string, string | Buffer>): string {
  const root = test.info().outputPath(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(join(root, name, ".."), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

/** Drags files and folders from the disk, as a file manager would. */
async function drop(page: Page, ...files: string[]): Promise<void> {
  const browser = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", {
      type,
      x: STAGE[0],
      y: STAGE[1],
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

async function titled(page: Page, subject: string): Promise<void> {
  await expect(page).toHaveTitle(`${subject} - Emberlay`);
}

async function drawFrames(page: Page): Promise<void> {
  for (let frame = 0; frame < 4; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** Lets the editor draw after each key, so that a dialog is there for the next one. */
async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) {
    await page.keyboard.press(key);
    await drawFrames(page);
  }
}

/** Presses keys that lead to a download, and returns the file's path. */
async function download(page: Page, ...keys: string[]): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, ...keys)]);
  const path = test.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

test("an edit outlives a reload and a closed tab, and travels as a file and as a link", async ({ site, page, context }) => {
  const text = `// 火花.\n${square("#00f")}`;
  await page.goto(EDITOR);
  await expect(page).toHaveTitle(/Ready pieces/);
  await drop(page, join(write("given", { "火花.effect.ron": text }), "火花.effect.ron"));
  await titled(page, "火花.effect.ron");
  await site.shows([...STAGE, BLUE]);
  await press(page, "Control+x", "Control+v", "Control+v");
  await titled(page, "火花.effect.ron*");
  // Neither the file as it was, nor a link that is not followed, may cost the edit.
  await drop(page, join(test.info().outputPath("given"), "火花.effect.ron"));
  await page.goto(`${EDITOR}#open=cut`);
  await expect(page.locator("#complaint")).toContainText("the link is cut short");
  await page.reload();
  await titled(page, "火花.effect.ron*");

  await press(page, "Control+k", "Enter");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(site.fetched.filter((url) => !/^\/site\/(editor\.\w+|art\/flame\.png)$/.test(url))).toEqual([]);
  await page.close();

  const next = await context.newPage();
  await next.goto(EDITOR);
  await expect(next).toHaveTitle(/Ready pieces/);
  await press(next, "Enter");
  await titled(next, "火花.effect.ron*");
  const edited = readFileSync(await download(next, "Control+s"), "utf8");
  expect([edited.startsWith("// 火花.\n"), edited.match(/#00f/g)?.length]).toEqual([true, 2]);
  await titled(next, "火花.effect.ron");

  await next.goto(`${EDITOR}#preset=tap`);
  await titled(next, "tap.effect.ron*");
  await next.goto(link);
  await titled(next, "火花.effect.ron");
  expect(readFileSync(await download(next, "Control+s"), "utf8")).toBe(edited);
});

test("a scene finds its files, dropped loose or late, and is downloaded whole and as a GIF @gpu", async ({
  site,
  page,
  backend,
}) => {
  if (backend === "webgl2") await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
  const given = write("given", {
    "menu.scene.ron": SCENE,
    "fx/tile.effect.ron": TILE,
    "fx/other.effect.ron": square(),
    "瓦.png": png(GREEN),
    "new/瓦.png": png(BLUE),
  });
  await page.goto(`${EDITOR}#preset=tap`);
  await titled(page, "tap.effect.ron*");
  expect(await page.evaluate((api) => document.querySelector("canvas")?.getContext(api) !== null, backend)).toBe(true);
  await drop(page, join(given, "menu.scene.ron"));
  await titled(page, "menu.scene.ron");
  await drop(page, join(given, "fx"));
  await drawFrames(page);
  await drop(page, join(given, "瓦.png"));
  await site.shows([...STAGE, GREEN]);
  await drop(page, join(given, "new/瓦.png"));
  await site.shows([...STAGE, BLUE]);

  const archive = await download(page, "Control+s");
  const unpacked = test.info().outputPath("unpacked");
  execFileSync("python3", ["-m", "zipfile", "--extract", archive, unpacked]);
  execFileSync(PROGRAM, ["check", join(unpacked, "menu.scene.ron")]);
  expect(readFileSync(join(unpacked, "art/瓦.png"))).toEqual(png(BLUE));

  await press(page, "Control+e", "End");
  await page.keyboard.type(".gif");
  const gif = await download(page, "End", "Enter");
  const described = execFileSync("identify", ["-format", "%W %H %[hex:p{50,50}];", gif], { encoding: "utf8" }).split(";");
  expect([described[0]?.slice(0, 14), described.length - 1]).toEqual(["100 100 0000FF", 5]);

  writeFileSync(join(unpacked, "art/瓦.png"), png(GREEN));
  await drop(page, unpacked);
  await site.shows([...STAGE, GREEN]);
  await drop(page, archive);
  await site.shows([...STAGE, BLUE]);
});

test("a Unity package opens, and a bad file says why", async ({ page }) => {
  const guid = "0123456789abcdef0123456789abcdef";
  const given = write("given", {
    [`${guid}/pathname`]: "Assets/Torch.prefab",
    "bad.zip": "PK",
    "bad.scene.ron": "Scene(version: 1, sise: 1)",
  });
  cpSync("../crates/emberlay-unity/fixtures/Assets/Torch.prefab", join(given, guid, "asset"));
  execFileSync("tar", ["czf", "pack.unitypackage", guid], { cwd: given });
  await page.goto(EDITOR);
  await expect(page).toHaveTitle(/Ready pieces/);
  await drop(page, join(given, "bad.zip"));
  await expect(page.locator("#complaint")).toContainText("bad.zip cannot be unpacked");
  await drop(page, join(given, "bad.scene.ron"));
  await titled(page, "bad.scene.ron (error)");
  await drop(page, join(given, "pack.unitypackage"));
  await titled(page, "pack.unitypackage");
  await page.mouse.click(100, 150, { delay: 100 });
  await titled(page, "Torch.effect.ron*");
});

test("with no GPU the editor says so", async ({ page }) => {
  await page.addInitScript(() => {
    Reflect.deleteProperty(Navigator.prototype, "gpu");
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await page.goto(EDITOR);
  await expect(page.getByRole("alert")).toContainText("The editor needs a GPU");
});
