// Packs the package, and installs it outside the checkout as a user would.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { serve } from "./serve.js";

export default async function install(): Promise<() => void> {
  const cwd = mkdtempSync(join(tmpdir(), "emberlay-"));
  const npm = (...args: string[]): string => execFileSync("npm", [...args, "--silent"], { cwd, encoding: "utf8" }).trim();
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  npm("install", "--offline", "--no-audit", `./${npm("pack", resolve("../target/web/package"))}`);
  cpSync("../examples", join(cwd, "examples"), { recursive: true });
  cpSync("../target/web/site", join(cwd, "site"), { recursive: true });
  const { origin, close } = await serve(cwd);
  Object.assign(process.env, { EMBERLAY_APP: cwd, EMBERLAY_ORIGIN: origin });
  return () => {
    close();
    rmSync(cwd, { recursive: true });
  };
}
