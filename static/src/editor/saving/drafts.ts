/** Edits that the server has not taken yet, kept in the browser. Each tab writes under a key of its own. */

import { createStore, del, getMany, keys, set } from "idb-keyval";
import type { Document } from "../../graph/document";

export interface Draft {
  key: string;
  document: Document;
  /** The saved document that these edits were made to. */
  base: Document;
  revision: number;
  /** What was sent without an answer, and so may have been saved. */
  unanswered: Document[];
  writtenAt: number;
}

const store = createStore("swarm-canvas", "drafts");

export const newDraftKey = (graphId: string) =>
  `${graphId}/${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
export const writeDraft = (draft: Draft) => set(draft.key, draft, store);
export const deleteDraft = (key: string) => del(key, store);

/** Marks a draft as in use until `released` or the tab's end. Plain HTTP from another machine has no locks. */
export const holdDraft = (key: string, released: Promise<void>) =>
  void navigator.locks?.request(key, () => released);

/** Those that no open tab is using, newest first. */
export async function readDrafts(graphId: string): Promise<Draft[]> {
  const inUse = (await navigator.locks?.query())?.held?.map((lock) => lock.name) ?? [];
  const own = (await keys<string>(store)).filter(
    (key) => key.startsWith(`${graphId}/`) && !inUse.includes(key),
  );
  return (await getMany<Draft>(own, store))
    .filter((draft) => draft !== undefined)
    .sort((a, b) => b.writtenAt - a.writtenAt);
}
