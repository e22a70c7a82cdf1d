import { type Page, test as base, expect } from "@playwright/test";
import type * as Emberlay from "emberlay";
import { PNG } from "pngjs";

declare global {
  /** The package, in the page. */
  const emberlay: typeof Emberlay;
  /** How many animation frames the package has run. */
  const frameCount: number;
  /** The page's first `<emberlay-effect>` or `<emberlay-scene>`. */
  const effect: () => Emberlay.EffectElement;
  const scene: () => Emberlay.SceneElement;
}

export const APP = process.env.EMBERLAY_APP ?? "";
export const ORIGIN = process.env.EMBERLAY_ORIGIN ?? "";

export type Rgb = [number, number, number];
export const [RED, GREEN, BLUE, WHITE]: [Rgb, Rgb, Rgb, Rgb] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];

/** An effect that is one lasting square of 100 pixels. */
export function square(color = "#f00", material = ""): string {
  return `Effect(version: 1, emitters: [(duration: 1000, rate: 0, bursts: [(count: 1)], lifetime: 1000, speed: 0, size: 100,
    color: "${color}", material: (texture: "builtin:white", ${material}))])`;
}

/** The page's markup may have styles, which the package needs no leave for: see the test of a strict policy. */
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'";

export class Site {
  /** What the page has logged as errors and warnings. */
  readonly complaints: string[] = [];
  readonly fetched: string[] = [];

  constructor(
    readonly page: Page,
    readonly backend: Emberlay.Options["backend"],
  ) {
    page.on("pageerror", (error) => this.complaints.push(error.message));
    page.on("console", (message) => {
      if (/emberlay|Content Security/.test(message.text())) this.complaints.push(message.text());
    });
    page.on("request", (request) => this.fetched.push(request.url().replace(ORIGIN, "")));
  }

  /** Shows a page, and waits until its elements have loaded or failed. */
  async open(body: string, files: Record<string, string | Buffer> = {}, policy = POLICY): Promise<void> {
    const all: typeof files = {
      "index.html": `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="page.css"><script type="module" src="page.js"></script><body>${body}`,
      "page.css": "body { margin: 0 } .at { position: absolute; left: 100px; top: 100px }",
      "page.js": `import * as emberlay from "/node_modules/emberlay/emberlay.js";
        emberlay.configure({ backend: "${this.backend}" });
        const request = requestAnimationFrame;
        Object.assign(window, { emberlay, frameCount: 0, requestAnimationFrame: (run) => request((time) => (frameCount++, run(time))) });
        for (const kind of ["effect", "scene"]) window[kind] = () => document.querySelector("emberlay-" + kind);`,
      "red.effect.ron": square(),
      ...files,
    };
    const types: Record<string, string> = { html: "text/html", js: "text/javascript", css: "text/css" };
    for (const [name, text] of Object.entries(all)) {
      const contentType = types[name.split(".").at(-1) ?? ""] ?? "application/octet-stream";
      const headers = { "content-security-policy": policy };
      await this.page.route(`${ORIGIN}/${encodeURI(name)}`, (route) => route.fulfill({ body: text, contentType, headers }));
    }
    await this.page.goto(`${ORIGIN}/index.html`);
    await this.page.evaluate(async () => {
      const elements = document.querySelectorAll<Emberlay.EffectElement>("emberlay-effect, emberlay-scene");
      await Promise.allSettled([...elements].filter(({ src, preset }) => src ?? preset).map((element) => element.ready));
    });
  }

  async picture(): Promise<PNG> {
    return PNG.sync.read(await this.page.screenshot());
  }

  /** Waits until points of the window have these colours, within two levels. */
  async shows(...points: [x: number, y: number, color: Rgb][]): Promise<void> {
    const seen = async (): Promise<typeof points> => {
      const { data, width } = await this.picture();
      return points.map(([x, y, wanted]) => {
        const color = [...data.subarray(4 * (y * width + x)).subarray(0, 3)] as Rgb;
        return [x, y, color.every((channel, index) => Math.abs(channel - (wanted[index] ?? 0)) <= 2) ? wanted : color];
      });
    };
    await expect.poll(seen).toEqual(points);
  }

  /** Waits until the package runs no frame for a while. */
  async comesToRest(): Promise<void> {
    const framesInPause = async (): Promise<number> => {
      const before = frameCount;
      await new Promise((resolve) => setTimeout(resolve, 500));
      return frameCount - before;
    };
    await expect.poll(() => this.page.evaluate(framesInPause)).toBe(0);
  }
}

export const test = base.extend<{ backend: Emberlay.Options["backend"]; site: Site }>({
  backend: ["cpu", { option: true }],
  site: async ({ page, backend }, use) => {
    const site = new Site(page, backend);
    await use(site);
    expect(site.complaints).toEqual([]);
  },
});
