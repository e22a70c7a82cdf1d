import { defineConfig } from "@playwright/test";
import type { Backend } from "emberlay";
import { CHROMIUM, SOFTWARE_GPU } from "./test/chromium.js";

export default defineConfig<{ backend: Backend }>({
  testDir: "test",
  globalSetup: "./test/install.ts",
  workers: 1,
  // A software GPU compiles for long on a busy machine.
  timeout: 180_000,
  expect: { timeout: 90_000 },
  reporter: "list",
  use: { viewport: { width: 400, height: 300 }, launchOptions: { executablePath: CHROMIUM, args: SOFTWARE_GPU } },
  projects: [
    { name: "cpu", use: { backend: "cpu" }, grepInvert: /@gpu/ },
    { name: "webgl2", use: { backend: "webgl2" }, grep: /pixels\.spec|@gpu/ },
    { name: "webgpu", use: { backend: "webgpu" }, grep: /pixels\.spec|@gpu/ },
  ],
});
