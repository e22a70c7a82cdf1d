import { EffectElement, type EffectProperties, attach } from "emberlay";
import { copyOf, find } from "./dom.js";

interface Item {
  name: string;
  note: string;
  art: string;
  effect: EffectProperties;
  isBehind?: true;
}

const ITEMS: Item[] = [
  {
    name: "Emberfang",
    note: "Sets whatever it cuts alight",
    art: "sword",
    effect: { preset: "fire", scale: 0.6 },
    isBehind: true,
  },
  {
    name: "Dawnguard",
    note: "Holds the first light of day",
    art: "shield",
    effect: { preset: "shine", scale: 0.55 },
    isBehind: true,
  },
  { name: "Band of Whispers", note: "It remembers each owner", art: "ring", effect: { preset: "sparkle", color: "#c080ff" } },
  { name: "Winter's Reach", note: "The air freezes around it", art: "staff", effect: { src: "fx/frost.effect.ron" } },
  { name: "Marsh Grimoire", note: "Damp, and still watching", art: "book", effect: { preset: "border-glow", color: "#30d090" } },
  {
    name: "Cinder Helm",
    note: "Never quite goes out",
    art: "helmet",
    effect: { preset: "fire", color: "#3070ff", scale: 0.6 },
    isBehind: true,
  },
  { name: "Love potion", note: "Shake well", art: "potion-red", effect: { src: "fx/hearts.effect.ron" } },
  { name: "Mana potion", note: "Tastes of rain", art: "potion-blue", effect: { src: "fx/bubbles.effect.ron" } },
  { name: "Cellar key", note: "Opens what it should not", art: "key", effect: { preset: "sparkle" } },
];
const GOLD_PER_COIN = 10;

export function showInventory(): void {
  const purse = find(document, "#purse", HTMLOutputElement);
  let gold = 1250;
  for (const item of ITEMS) {
    const row = copyOf("#item");
    Object.assign(find(row, "emberlay-effect", EffectElement), item.effect).toggleAttribute("behind", item.isBehind ?? false);
    find(row, "img", HTMLImageElement).src = `art/${item.art}.png`;
    find(row, "b", HTMLElement).textContent = item.name;
    find(row, "small", HTMLElement).textContent = item.note;
    const sell = find(row, "button", HTMLButtonElement);
    sell.addEventListener("click", () => {
      attach(sell, { preset: "coins", flyTo: purse, once: true, onTop: true }).addEventListener("arrive", () => {
        purse.value = (gold += GOLD_PER_COIN).toLocaleString("en");
      });
    });
    find(document, "#inventory ul", HTMLElement).append(row);
  }
}
