import { EffectElement, type EffectPreset, SceneElement, type ScenePreset } from "emberlay";
import { copyOf, find } from "./dom.js";

type Snippets = Record<"web" | "bevy" | "egui", string>;

/** The scale at which each fits its card. As records, these stop compiling when a ready piece is added. */
const EFFECTS: Record<EffectPreset, number> = {
  sparkle: 1,
  "border-glow": 1,
  shine: 0.8,
  fire: 1,
  smoke: 0.7,
  snow: 1,
  "touch-trail": 1,
  tap: 1,
  confetti: 0.5,
  coins: 0.7,
  hearts: 0.7,
  "level-up": 0.6,
  firework: 0.4,
};
const SCENES: Record<ScenePreset, SceneElement["values"]> = {
  "reward-popup": {},
  "card-reveal": { rarity: 3 },
  "level-up-banner": { auto: false },
  "combo-counter": { auto: false, heat: 2 },
  toast: { auto: false },
};
const REPLAY_MILLISECONDS = 700;

const variantOf = (preset: string): string => preset.replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase());

export function showPieces(): void {
  for (const [preset, scale] of Object.entries(EFFECTS)) {
    const effect = new EffectElement();
    effect.setAttribute("preset", preset);
    effect.scale = scale;
    const stage = addCard("#effects", preset, {
      web: `<emberlay-effect\n  preset="${preset}">\n</emberlay-effect>`,
      bevy: `commands.spawn((Node::default(), UiEffect::preset(Preset::${variantOf(preset)})));`,
      egui: `EffectView::new(Preset::${variantOf(preset)}).over(ui, &button);`,
    });
    stage.append(effect);
    stage.addEventListener("click", () => void effect.restart());
    replayInSight(effect, stage);
  }
  for (const [preset, values] of Object.entries(SCENES)) {
    const scene = Object.assign(new SceneElement(), { preset, values });
    scene.toggleAttribute("cover");
    const stage = addCard("#scenes", preset, {
      web: `<emberlay-scene preset="${preset}">\n</emberlay-scene>`,
      bevy: `commands.spawn(UiScene::preset(ScenePreset::${variantOf(preset)}));`,
      egui: `ui.add(SceneView::new(ScenePreset::${variantOf(preset)}));`,
    });
    stage.addEventListener("click", () => {
      scene.restart();
    });
    // Scenes need the larger engine, which is not to be fetched for a visitor who never scrolls to them.
    whenInSight(stage, (isInSight) => {
      if (isInSight && !scene.isConnected) stage.append(scene);
    });
  }
}

/** Returns the card's stage. */
function addCard(grid: string, name: string, snippets: Snippets): HTMLElement {
  const card = copyOf("#piece");
  const [stage, code] = [find(card, ".stage", HTMLElement), find(card, "code", HTMLElement)];
  const showCode = (): void => {
    code.textContent = snippets[find(document, "#hosts :checked", HTMLInputElement).value as keyof Snippets];
  };
  find(document, "#hosts", HTMLElement).addEventListener("change", showCode);
  showCode();
  stage.ariaLabel = `Play ${name} again`;
  find(card, "h3 span", HTMLElement).textContent = name;
  Object.assign(find(card, "h3 a", HTMLElement), { href: `editor.html#preset=${name}`, ariaLabel: `Edit ${name}` });
  find(document, grid, HTMLElement).append(card);
  return stage;
}

function replayInSight(effect: EffectElement, stage: HTMLElement): void {
  let isInSight = false;
  const replay = (): void => {
    if (isInSight) void effect.play();
  };
  effect.addEventListener("finish", () => setTimeout(replay, REPLAY_MILLISECONDS));
  whenInSight(stage, (isNow) => {
    isInSight = isNow;
    replay();
  });
}

function whenInSight(element: Element, listener: (isInSight: boolean) => void): void {
  new IntersectionObserver((entries) => {
    listener(entries.at(-1)?.isIntersecting ?? false);
  }).observe(element);
}
