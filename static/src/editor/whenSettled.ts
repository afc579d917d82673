/** Asks the server about the graph shortly after each edit. Moving things asks nothing. */

import { type Document, same } from "../graph/document";
import { useEditor } from "./store";

const RETRY_MS = 5000;

/** Whether two documents differ only in where things are drawn. */
function meanTheSame(a: Document, b: Document) {
  const rest = (document: Document) => ({ ...document, tasks: null, notes: null });
  return (
    a.tasks.length === b.tasks.length &&
    same(rest(a), rest(b)) &&
    a.tasks.every(
      (task, n) =>
        task === b.tasks[n] || same({ ...task, position: null }, { ...b.tasks[n], position: null }),
    )
  );
}

/** `ask` is tried again if it rejects. A `patience` of 2 waits for a pause twice as long. */
export function whenSettled(ask: (document: Document, signal: AbortSignal) => Promise<void>, patience = 1) {
  const stopped = new AbortController();
  let asked: Document | undefined;
  let timer: number | undefined;
  let asking = false;

  // A larger graph waits for a longer pause, so that asking never competes with typing.
  function askSoon(delayMs = patience * (200 + useEditor.getState().document.tasks.length / 4)) {
    clearTimeout(timer);
    timer = window.setTimeout(askNow, delayMs);
  }

  async function askNow() {
    const { document } = useEditor.getState();
    if (asking) return askSoon();
    if (asked && meanTheSame(asked, document)) return;
    [asking, asked] = [true, document];
    try {
      await ask(document, stopped.signal);
    } catch {
      asked = undefined;
      if (!stopped.signal.aborted) askSoon(RETRY_MS);
    } finally {
      asking = false;
    }
  }

  askSoon();
  const unsubscribe = useEditor.subscribe((now, before) => now.document !== before.document && askSoon());
  return {
    /** For when the answer may have changed although the graph has not. */
    again() {
      asked = undefined;
      askSoon();
    },
    stop() {
      unsubscribe();
      stopped.abort();
      clearTimeout(timer);
    },
  };
}
