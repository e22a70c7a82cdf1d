export const CHROMIUM = process.env.EMBERLAY_CHROMIUM ?? "/usr/bin/chromium";

/** Has Chromium offer WebGL2 and WebGPU on a machine with no GPU. */
export const SOFTWARE_GPU = [
  "--enable-unsafe-swiftshader",
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--use-angle=swiftshader",
];
