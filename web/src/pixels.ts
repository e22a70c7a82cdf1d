// Images and colours, as the browser decodes them.

function scratch(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (context === null) throw new Error("the browser gives no canvas");
  return context;
}

export async function decodeImage(source: ImageBitmapSource): Promise<ImageData> {
  // The desktop's loader ignores colour profiles too.
  const bitmap = await createImageBitmap(source, { colorSpaceConversion: "none" });
  try {
    const context = scratch(bitmap.width, bitmap.height);
    context.drawImage(bitmap, 0, 0);
    return context.getImageData(0, 0, bitmap.width, bitmap.height);
  } finally {
    bitmap.close();
  }
}

export function bytesOf(image: ImageData): Uint8Array {
  return new Uint8Array(image.data.buffer);
}

let swatch: OffscreenCanvasRenderingContext2D | undefined;

/** Any CSS colour as red, green, blue and alpha, from 0 to 255. */
export function channelsOf(color: string): Uint8ClampedArray {
  if (!CSS.supports("color", color)) throw new Error(`${JSON.stringify(color)} is no colour`);
  swatch ??= scratch(1, 1);
  swatch.clearRect(0, 0, 1, 1);
  swatch.fillStyle = color;
  swatch.fillRect(0, 0, 1, 1);
  return swatch.getImageData(0, 0, 1, 1).data;
}

/** Any CSS colour as 0xRRGGBBAA. */
export function packedColor(color: string): number {
  return new DataView(channelsOf(color).buffer).getUint32(0);
}
