// The main thread's time for a frame, of Emberlay and its peers in one run of Chromium. Run `cargo xtask web` first.

import { cpSync, writeFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { build } from "esbuild";
import { CHROMIUM, SOFTWARE_GPU } from "../test/chromium.js";
import { serve } from "../test/serve.js";
import type { Name } from "./page.js";
import { HEIGHT, WIDTH, type Workload } from "./workloads.js";

const FOLDER = "../target/web/bench";
const PEERS: Name[] = ["tsParticles", "PixiJS", "three.quarks"];
const NAMES: Name[] = [...PEERS, "Emberlay, WebGPU", "Emberlay, WebGL2", "Emberlay, CPU"];
const [WARM_FRAMES, ROUNDS, FRAMES] = [120, 5, 30];
const TARGET = 3;

await build({
  entryPoints: ["bench/page.ts"],
  outdir: FOLDER,
  bundle: true,
  splitting: true,
  format: "esm",
  minify: true,
  target: "es2023",
});
cpSync("../target/web/package", FOLDER, { recursive: true, filter: (path) => /package$|\.wasm$/.test(path) });
writeFileSync(`${FOLDER}/index.html`, `<!doctype html><body><script type="module" src="page.js"></script>`);
const server = await serve(FOLDER);
const hasGpu = process.argv.includes("--gpu");
const browser = await chromium.launch({
  executablePath: CHROMIUM,
  headless: !hasGpu,
  args: hasGpu ? ["--enable-unsafe-webgpu"] : SOFTWARE_GPU,
});

/** The thread's own CPU time counts, so waiting for a software GPU does not. */
async function measure(name: Name, workload: Workload): Promise<{ milliseconds: number; particles: number }> {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT } });
  await page.goto(server.origin);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const seconds = async (): Promise<number> =>
    (await devTools.send("Performance.getMetrics")).metrics.find((metric) => metric.name === "TaskDuration")?.value ?? NaN;
  const player = await page.evaluateHandle(([who, what]) => bench.start(who, what), [name, workload] as const);
  const play = (count: number): Promise<number> => player.evaluate((run, frames) => run(frames), count);
  let particles = await play(WARM_FRAMES);
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = await seconds();
    particles = await play(FRAMES);
    times.push((1000 * ((await seconds()) - start)) / FRAMES);
  }
  await page.screenshot({ path: `${FOLDER}/${workload} ${name}.png` });
  await page.close();
  return { milliseconds: times.sort((a, b) => a - b)[ROUNDS >> 1] ?? NaN, particles };
}

for (const workload of ["crowd", "list"] as const) {
  let best = Infinity;
  for (const name of NAMES) {
    const { milliseconds, particles } = await measure(name, workload);
    const ratio = PEERS.includes(name)
      ? ""
      : `  ${(best / milliseconds).toFixed(2)} times as fast as the best peer (target ${TARGET})`;
    if (PEERS.includes(name)) best = Math.min(best, milliseconds);
    console.log(
      `${workload.padEnd(6)}${name.padEnd(18)}${milliseconds.toFixed(2).padStart(7)} ms${String(particles).padStart(7)} particles${ratio}`,
    );
  }
}
await browser.close();
server.close();
