// The package on a server, under Vite, in React and for TypeScript.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect } from "@playwright/test";
import { type InlineConfig, build, createServer } from "vite";
import { APP, BLUE, ORIGIN, RED, test } from "./fixtures.js";

const root = join(APP, "react-app");

const MAIN = `import "emberlay";
import type { Effect } from "emberlay";
import type {} from "emberlay/react";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";

const material = { texture: "builtin:white" };
const square: Effect = { emitters: [{ rate: 9, speed: 0, size: 100, color: "#f00", shape: { kind: "Point" }, material }] };
// @ts-expect-error A shape has no such kind.
export const wrong: Effect = { emitters: [{ shape: { kind: "Blob" } }] };

function App() {
  const [color, setColor] = useState<string>();
  return <div style={{ position: "absolute", inset: "0", height: 200, width: 200 }}>
    <emberlay-effect cover effect={{ ...square }} color={color} />
    <emberlay-effect preset="tap" autoplay={false} onfinish={() => setColor("blue")}>
      <button onClick={(event) => event.currentTarget.closest("emberlay-effect")?.burst()}>Tap</button>
    </emberlay-effect>
  </div>;
}
createRoot(document.body.appendChild(document.createElement("div"))).render(<StrictMode><App /></StrictMode>);
`;

test.beforeAll(() => {
  mkdirSync(root, { recursive: true });
  writeFileSync(join(root, "index.html"), `<!doctype html><body><script type="module" src="main.tsx"></script>`);
  writeFileSync(join(root, "main.tsx"), MAIN);
  for (const name of ["react", "react-dom", "scheduler", "csstype", "@types/react", "@types/react-dom"]) {
    cpSync(join("node_modules", name), join(APP, "node_modules", name), { recursive: true });
  }
});

test("a server can import the package", () => {
  const script = `console.log(Object.keys(await import("emberlay")).join())`;
  expect(execFileSync("node", ["--input-type=module", "-e", script], { cwd: APP, encoding: "utf8" })).toContain("attach");
});

test("the types take a right app and refuse a wrong effect", () => {
  const flags = ["--noEmit", "--strict", "--jsx", "react-jsx", "--module", "preserve", "--target", "es2022", "main.tsx"];
  expect(spawnSync(resolve("node_modules/.bin/tsc"), flags, { cwd: root, encoding: "utf8" })).toMatchObject({
    stdout: "",
    status: 0,
  });
});

for (const mode of ["development", "production"]) {
  test(`a React app works under Vite in ${mode}`, async ({ site, page }) => {
    const settings: InlineConfig = { root, base: "./", logLevel: "silent", server: { host: "127.0.0.1", fs: { allow: [APP] } } };
    const server = mode === "development" ? await (await createServer(settings)).listen() : undefined;
    if (server === undefined) await build(settings);
    try {
      await page.goto(server?.resolvedUrls?.local[0] ?? `${ORIGIN}/react-app/dist/index.html`);
      await site.shows([100, 100, RED]);
      await page.getByRole("button").click();
      await site.shows([100, 100, BLUE]);
    } finally {
      await server?.close();
    }
  });
}
