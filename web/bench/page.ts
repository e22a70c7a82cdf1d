// One contender on one workload, for run.ts to time.

import { CONTENDERS } from "./contenders.js";
import { type Workload, layOut } from "./workloads.js";

export type Name = keyof typeof CONTENDERS;

const FRAME_SECONDS = 1 / 60;
const PIXELS_PER_FRAME = 4;

// Every contender is told that each frame took 1/60 s, so that a slow one has no more steps or births to make in it.
let frames = 0;
const request = requestAnimationFrame.bind(window);
window.requestAnimationFrame = (run) =>
  request(() => {
    run(1000 * FRAME_SECONDS * frames);
  });

/** Returns what plays some frames and then counts the particles in view. */
async function start(name: Name, workload: Workload): Promise<(count: number) => Promise<number>> {
  const scene = layOut(workload);
  const contender = await CONTENDERS[name](scene);
  return async (count) => {
    for (let frame = 0; frame < count; frame++) {
      await new Promise(request);
      frames += 1;
      if (workload === "list") scene.view.scrollTop = frames * PIXELS_PER_FRAME;
      contender.frame?.(FRAME_SECONDS);
    }
    return contender.count();
  };
}

declare global {
  var bench: { start: typeof start };
}
globalThis.bench = { start };
