// Reads the files and folders that are dropped or chosen.

import { Playground } from "../../generated/editor.js";

export interface GivenFile {
  /** From the folder that it was dragged out of. */
  path: string;
  bytes: Uint8Array;
}

/** Folders of tools, which are large and hold nothing to open. */
const SKIPPED_FOLDERS = /^(\..*|Library|node_modules)$/;

/** Files that have not been read yet, so that too many are refused at once. */
class Selection {
  readonly #files = new Map<string, File>();
  #bytes = 0;

  add(path: string, file: File): void {
    this.#files.set(path, file);
    this.#bytes += file.size;
    Playground.checkSize(this.#files.size, this.#bytes);
  }

  async addEntry(entry: FileSystemEntry): Promise<void> {
    if (entry.isFile) {
      this.add(
        entry.fullPath.slice(1),
        await new Promise((resolve, reject) => {
          (entry as FileSystemFileEntry).file(resolve, reject);
        }),
      );
      return;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    // A reader gives a folder's entries in batches, and then an empty one.
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => {
        reader.readEntries(resolve, reject);
      });
      if (batch.length === 0) return;
      for (const inner of batch) if (inner.isFile || !SKIPPED_FOLDERS.test(inner.name)) await this.addEntry(inner);
    }
  }

  read(): Promise<GivenFile[]> {
    return Promise.all([...this.#files].map(async ([path, file]) => ({ path, bytes: new Uint8Array(await file.arrayBuffer()) })));
  }
}

export async function filesDropped(transfer: DataTransfer): Promise<GivenFile[]> {
  // The items are gone once the event has ended. A file that is on no disk has no entry.
  const items = Array.from(transfer.items, (item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const selection = new Selection();
  for (const item of items) {
    if (item instanceof File) selection.add(item.name, item);
    else if (item) await selection.addEntry(item);
  }
  return selection.read();
}

export async function filesChosen(files: FileList): Promise<GivenFile[]> {
  const selection = new Selection();
  for (const file of Array.from(files)) selection.add(file.name, file);
  return selection.read();
}
