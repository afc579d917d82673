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

/** Newest first. */
export async function readDrafts(graphId: string): Promise<Draft[]> {
  const own = (await keys<string>(store)).filter((key) => key.startsWith(`${graphId}/`));
  return (await getMany<Draft>(own, store))
    .filter((draft) => draft !== undefined)
    .sort((a, b) => b.writtenAt - a.writtenAt);
}
