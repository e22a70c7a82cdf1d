// Copies of work in IndexedDB, one for each tab.
//
// A page holds a lock named as its copy. The browser frees it however the page ends, so a copy whose lock is free has no tab.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { messageOf } from "../../src/errors.js";

export interface Copy {
  id: string;
  archive: Uint8Array;
  /** Whether it has changes that were never downloaded. */
  isUnsaved: boolean;
  keptAt: number;
}

interface Schema extends DBSchema {
  copies: { key: string; value: Copy };
}

/** The key in `sessionStorage` of the id of the tab's copy. */
const OWN = "emberlay-copy";
/** How long a copy with nothing unsaved waits for its tab, which may only have gone to another page. */
const SPARE_MILLISECONDS = 7 * 24 * 3600 * 1000;

let database: IDBPDatabase<Schema> | undefined;
let ownId = "";
/** The copies that had no tab when this one opened, from the newest. */
let abandoned: Copy[] = [];
/** Those to remove along with the next change of this tab's copy. */
let adopted: string[] = [];
let failure: string | undefined;
let latest: Copy | undefined;
/** Whether there are changes that have been neither downloaded nor stored. */
let isOnlyInMemory = false;

addEventListener("beforeunload", (event) => {
  if (isOnlyInMemory) event.preventDefault();
});

/** Returns the work that this tab had before it was reloaded. */
export async function loadCopies(): Promise<Copy | undefined> {
  try {
    database = await openDB<Schema>("emberlay", 1, { upgrade: (fresh) => fresh.createObjectStore("copies", { keyPath: "id" }) });
    ownId = crypto.randomUUID();
    await new Promise(
      (granted) =>
        void navigator.locks.request(
          ownId,
          () =>
            new Promise(() => {
              granted(undefined);
            }),
        ),
    );
    const all = await database.getAll("copies");
    const held = new Set((await navigator.locks.query()).held?.map((lock) => lock.name));
    const previous = all.find(({ id }) => id === sessionStorage.getItem(OWN));
    abandoned = all.filter(({ id }) => !held.has(id)).sort((a, b) => b.keptAt - a.keptAt);
    const isSpare = (copy: Copy): boolean =>
      !copy.isUnsaved && copy !== previous && Date.now() - copy.keptAt > SPARE_MILLISECONDS;
    for (const { id } of abandoned.filter(isSpare)) discard(id);
    return previous;
  } catch (error) {
    database = undefined;
    failure = isSecureContext ? messageOf(error) : "the page is not served over HTTPS";
    return undefined;
  }
}

export function orphans(): Copy[] {
  return abandoned.filter((copy) => copy.isUnsaved);
}

export function keepingFailure(): string | undefined {
  return failure;
}

export function keep(archive: Uint8Array, isUnsaved: boolean): void {
  void replace({ id: ownId, archive, isUnsaved, keptAt: Date.now() });
}

export function forget(): void {
  void replace(undefined);
}

/** A duplicate of a tab starts from that one's copy, which must stay. */
export function adopt(id: string): void {
  if (abandoned.some((copy) => copy.id === id)) adopted.push(id);
  abandoned = abandoned.filter((copy) => copy.id !== id);
}

export function discard(id: string): void {
  abandoned = abandoned.filter((copy) => copy.id !== id);
  // One that stays is only offered again.
  database?.delete("copies", id).catch(() => undefined);
}

async function replace(copy: Copy | undefined): Promise<void> {
  isOnlyInMemory = copy?.isUnsaved ?? false;
  latest = copy;
  if (!database) return;
  try {
    const { store, done } = database.transaction("copies", "readwrite");
    const removed = copy ? adopted : [...adopted, ownId];
    await Promise.all([copy && store.put(copy), ...removed.map((id) => store.delete(id)), done]);
    [adopted, failure] = [adopted.filter((id) => !removed.includes(id)), undefined];
    sessionStorage.setItem(OWN, ownId);
    if (latest === copy) isOnlyInMemory = false;
  } catch (error) {
    failure = messageOf(error);
  }
}
