import { expect } from "@playwright/test";
import { ORIGIN, test } from "./fixtures.js";

test("the site sells an item and shows each host's code, at a phone's width", async ({ site, page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await page.goto(`${ORIGIN}/site/index.html`);
  await page.getByRole("button", { name: "Sell" }).first().click();
  await expect(page.locator("#purse")).toHaveText("1,370");
  await page.getByLabel("Bevy").check();
  await expect(page.locator("#effects code").nth(1)).toContainText("Preset::BorderGlow");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(site.fetched.filter((url) => !url.startsWith("/site/") || url.endsWith("full.wasm"))).toEqual([]);
});
