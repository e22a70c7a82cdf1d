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

/** What a tab's history entry remembers, and so what outlives a reload. */
interface State {
  copy?: string;
}

let database: IDBPDatabase<Schema> | undefined;
let ownId = "";
/** The copies that had no tab when this one opened, from the newest. */
let abandoned: Copy[] = [];
/** Those to remove along with the next change of this tab's copy. */
let adopted: string[] = [];
let failure: string | undefined;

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
    const previous = all.find(({ id }) => id === (history.state as State | null)?.copy);
    abandoned = all.filter(({ id }) => !held.has(id)).sort((a, b) => b.keptAt - a.keptAt);
    for (const copy of abandoned) if (!copy.isUnsaved && copy !== previous) discard(copy.id);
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
  if (!database) return;
  try {
    const { store, done } = database.transaction("copies", "readwrite");
    const removed = copy ? adopted : [...adopted, ownId];
    await Promise.all([copy && store.put(copy), ...removed.map((id) => store.delete(id)), done]);
    [adopted, failure] = [adopted.filter((id) => !removed.includes(id)), undefined];
    if ((history.state as State | null)?.copy !== ownId) history.replaceState({ copy: ownId } satisfies State, "");
  } catch (error) {
    failure = messageOf(error);
  }
}
