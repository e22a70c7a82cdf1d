// Each plays dots that fly out, fall, slow down, turn, shrink and fade, as far as it has those.

import { loadBasic } from "@tsparticles/basic";
import { tsParticles } from "@tsparticles/engine";
import { type Backend, EffectElement, configure, status } from "emberlay";
import * as pixi from "pixi.js";
import * as three from "three";
import * as quarks from "three.quarks";
import { type Contender, HEIGHT, MEAN_LIFE, SIZE, type Scene, WIDTH, centersInView, dot, overlay } from "./workloads.js";

const DRAG = 0.5;
const sumInView = (scene: Scene, counts: number[]): number =>
  centersInView(scene).reduce<number>((sum, y, index) => sum + (y === undefined ? 0 : (counts[index] ?? 0)), 0);

async function emberlay(scene: Scene, backend: Backend): Promise<Contender> {
  configure({ backend });
  const { speed, particlesEach } = scene;
  const emitter = {
    prewarm: true,
    duration: 2,
    rate: particlesEach / MEAN_LIFE,
    max_particles: 2 * particlesEach,
    shape: { kind: "Circle", radius: 1 },
    lifetime: [1, 2],
    speed: [speed / 4, speed],
    size: SIZE,
    gravity: speed / 4,
    drag: DRAG,
    spin: 90,
    size_over_life: [1, 0.3],
    color_over_life: ["#fff", "#f800"],
    material: { texture: "builtin:circle" },
  } as const;
  const effect = { emitters: [emitter] };
  const elements = scene.items.map((item) => Object.assign(item.appendChild(new EffectElement()), { effect }));
  for (const element of elements) element.toggleAttribute("cover");
  await Promise.all(elements.map(({ ready }) => ready));
  if (status().backend !== backend) throw new Error(`the browser has no ${backend}`);
  return {
    count: () =>
      sumInView(
        scene,
        elements.map(({ particleCount }) => particleCount),
      ),
  };
}

/** It has a canvas for each item, which pauses out of view. Its particles live on, so it has no births to pay for. */
async function tsparticles(scene: Scene): Promise<Contender> {
  await loadBasic(tsParticles);
  const animation = { enable: true, speed: 1 };
  const particles = {
    number: { value: scene.particlesEach },
    move: { enable: true, speed: { min: 0.5, max: 2 } },
    size: { value: { min: 1, max: SIZE / 2 }, animation },
    opacity: { value: { min: 0.1, max: 1 }, animation },
  };
  const containers = await Promise.all(
    scene.items.map((item, index) => {
      const element = item.appendChild(document.createElement("div"));
      element.style.cssText = `position: absolute; top: 0; bottom: 0; left: 50%; translate: -50%; width: ${scene.itemHeight}px`;
      return tsParticles.load({ id: `item-${index}`, element, options: { fullScreen: false, fpsLimit: 1000, particles } });
    }),
  );
  return {
    count: () =>
      sumInView(
        scene,
        containers.map((container) => container?.particles.count ?? 0),
      ),
  };
}

/** PixiJS 8 has no emitter, so this is the plainest loop over its particle container. */
async function pixijs(scene: Scene): Promise<Contender> {
  const renderer = await pixi.autoDetectRenderer({ width: WIDTH, height: HEIGHT, backgroundAlpha: 0, preference: "webgl" });
  overlay(renderer.canvas);
  const [stage, texture] = [new pixi.Container(), pixi.Texture.from(dot())];
  const groups = scene.items.map(() => {
    const container = new pixi.ParticleContainer({
      dynamicProperties: { position: true, vertex: true, rotation: true, color: true },
    });
    const states = Array.from({ length: scene.particlesEach }, () => {
      const particle = container.addParticle(new pixi.Particle({ texture, anchorX: 0.5, anchorY: 0.5 }));
      return { particle, age: Math.random(), life: 1, x: 0, y: 0 };
    });
    return { container: stage.addChild(container), states };
  });
  const frame = (seconds: number): void => {
    const centers = centersInView(scene);
    groups.forEach(({ container, states }, index) => {
      container.visible = centers[index] !== undefined;
      if (!container.visible) return;
      container.position.set(WIDTH / 2, centers[index]);
      for (const state of states) {
        const { particle } = state;
        if ((state.age += seconds) > state.life) {
          const [angle, speed] = [2 * Math.PI * Math.random(), scene.speed * (0.25 + 0.75 * Math.random())];
          Object.assign(state, { age: 0, life: 1 + Math.random(), x: speed * Math.cos(angle), y: speed * Math.sin(angle) });
          particle.x = particle.y = 0;
        }
        const share = state.age / state.life;
        state.x *= 1 - DRAG * seconds;
        state.y = state.y * (1 - DRAG * seconds) + (scene.speed / 4) * seconds;
        particle.x += state.x * seconds;
        particle.y += state.y * seconds;
        particle.rotation += 1.57 * seconds;
        particle.scaleX = particle.scaleY = (SIZE / 16) * (1 - 0.7 * share);
        const rest = 255 * (1 - share);
        particle.color = (rest << 24) | (rest << 16) | ((255 - 119 * share) << 8) | 255;
      }
    });
    renderer.render(stage);
  };
  return {
    frame,
    count: () =>
      sumInView(
        scene,
        groups.map(({ states }) => states.length),
      ),
  };
}

function threeQuarks(scene: Scene): Contender {
  const renderer = new three.WebGLRenderer({ alpha: true });
  renderer.setSize(WIDTH, HEIGHT);
  overlay(renderer.domElement);
  const [world, batches] = [new three.Scene(), new quarks.BatchedRenderer()];
  const camera = new three.OrthographicCamera(-WIDTH / 2, WIDTH / 2, 0, -HEIGHT, -100, 100);
  const material = new three.MeshBasicMaterial({ map: new three.CanvasTexture(dot()), transparent: true });
  const { ConstantValue, IntervalValue, Vector3 } = quarks;
  const systems = scene.items.map(
    () =>
      new quarks.ParticleSystem({
        material,
        prewarm: true,
        duration: 2,
        shape: new quarks.CircleEmitter({ radius: 1 }),
        emissionOverTime: new ConstantValue(scene.particlesEach / MEAN_LIFE),
        startLife: new IntervalValue(1, 2),
        startSpeed: new IntervalValue(scene.speed / 4, scene.speed),
        startSize: new ConstantValue(SIZE),
        behaviors: [
          new quarks.ApplyForce(new Vector3(0, -1, 0), new ConstantValue(scene.speed / 4)),
          new quarks.RotationOverLife(new ConstantValue(1.57)),
          new quarks.SizeOverLife(new quarks.PiecewiseBezier([[new quarks.Bezier(1, 0.77, 0.53, 0.3), 0]])),
          new quarks.ColorOverLife(
            new quarks.Gradient(
              [
                [new Vector3(1, 1, 1), 0],
                [new Vector3(1, 0.53, 0), 1],
              ],
              [
                [1, 0],
                [0, 1],
              ],
            ),
          ),
        ],
      }),
  );
  world.add(batches);
  const frame = (seconds: number): void => {
    const centers = centersInView(scene);
    systems.forEach((system, index) => {
      const y = centers[index];
      if (y !== undefined) system.emitter.position.y = -y;
      if ((y !== undefined) === (system.emitter.parent !== null)) return;
      if (y === undefined) batches.deleteSystem(system);
      else batches.addSystem(system);
      if (y === undefined) world.remove(system.emitter);
      else world.add(system.emitter);
    });
    batches.update(seconds);
    renderer.render(world, camera);
  };
  return {
    frame,
    count: () =>
      sumInView(
        scene,
        systems.map(({ particleNum }) => particleNum),
      ),
  };
}

export const CONTENDERS = {
  "Emberlay, WebGPU": (scene: Scene) => emberlay(scene, "webgpu"),
  "Emberlay, WebGL2": (scene: Scene) => emberlay(scene, "webgl2"),
  "Emberlay, CPU": (scene: Scene) => emberlay(scene, "cpu"),
  tsParticles: tsparticles,
  PixiJS: pixijs,
  "three.quarks": threeQuarks,
};
