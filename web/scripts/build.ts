// Makes the package and the site from the engines in generated/, which `cargo xtask web` has built.

import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const PACKAGE = "../target/web/package";
const SITE = "../target/web/site";

const BUNDLE = { bundle: true, splitting: true, format: "esm", minify: true, target: "es2023" } as const;

const manifest = {
  name: "emberlay",
  version: process.env.EMBERLAY_VERSION,
  description: "Particle effects and animated scenes that the page clips, orders and scrolls like any other element",
  license: "MIT OR Apache-2.0",
  keywords: ["particles", "confetti", "effects", "web-components", "webgpu"],
  type: "module",
  exports: {
    ".": { types: "./types/src/emberlay.d.ts", default: "./emberlay.js" },
    "./react": { types: "./types/src/react.d.ts" },
    "./*": "./*",
  },
};

rmSync("../target/web", { recursive: true, force: true });
mkdirSync(PACKAGE, { recursive: true });
await build({ ...BUNDLE, entryPoints: ["src/emberlay.ts"], outdir: PACKAGE });
execSync("tsc --project tsconfig.package.json", { stdio: "inherit" });
// The engine's classes can be disposed, which a user's TypeScript may not know of.
const engineTypes = `/// <reference lib="esnext.disposable" />\n${readFileSync("generated/full.d.ts", "utf8")}`;
writeFileSync(`${PACKAGE}/types/generated/full.d.ts`, engineTypes);
const modules = readdirSync("generated").filter((name) => /^(light|full).*\.wasm$/.test(name));
for (const folder of [PACKAGE, SITE]) {
  for (const name of modules) cpSync(`generated/${name}`, `${folder}/${name.replace("_bg", "")}`);
}
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) cpSync(`../${licence}`, `${PACKAGE}/${licence}`);
cpSync("../docs/web.md", `${PACKAGE}/README.md`);
writeFileSync(`${PACKAGE}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);

await build({ ...BUNDLE, entryPoints: ["site/site.ts", "site/site.css"], outdir: SITE });
for (const folder of ["art", "fx"]) cpSync(`../examples/${folder}`, `${SITE}/${folder}`, { recursive: true });
// The bindings name the page's module once for each function that they take from it.
const logOverride = { "duplicate-object-key": "silent" } as const;
await build({ ...BUNDLE, entryPoints: ["site/editor/editor.ts", "site/editor/editor.css"], outdir: SITE, logOverride });
cpSync("generated/editor_bg.wasm", `${SITE}/editor.wasm`);
for (const page of ["index.html", "editor.html"]) cpSync(`site/${page}`, `${SITE}/${page}`);
