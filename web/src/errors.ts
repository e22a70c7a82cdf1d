/** Where in a file a fault lies, as far as that is known. */
export interface Position {
  file?: string | undefined;
  /** From 1. */
  line?: number | undefined;
  /** From 1, in characters. */
  column?: number | undefined;
  /** Such as `emitters[0].lifetime`. */
  field?: string | undefined;
}

/** Why an effect or a scene has not loaded. */
export class LoadError extends Error implements Position {
  override readonly name = "LoadError";
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly column: number | undefined;
  readonly field: string | undefined;

  constructor(message: string, position: Position = {}) {
    super(message);
    this.file = position.file;
    this.line = position.line;
    this.column = position.column;
    this.field = position.field;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Fires an `error` event, and tells the console unless a listener has called `preventDefault`. */
export function report(target: EventTarget, error: unknown): void {
  const { file, line, column }: Position = error instanceof LoadError ? error : {};
  const details = { error, message: messageOf(error), filename: file ?? "", lineno: line ?? 0, colno: column ?? 0 };
  if (target.dispatchEvent(new ErrorEvent("error", { ...details, cancelable: true }))) {
    console.error(`emberlay: ${details.message}`);
  }
}
