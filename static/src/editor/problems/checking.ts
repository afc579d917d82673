/** Asks the server what is wrong with the graph, shortly after each edit. */

import { useEffect } from "react";
import { create } from "zustand";
import { useShallow } from "zustand/shallow";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { type Document, same } from "../../graph/document";
import { useEditor } from "../store";

export type Problem = Schemas["Problem"];

const RETRY_MS = 5000;

/** `problems` is null until the first answer. While `unreachable`, they may be out of date. */
export const useChecked = create(() => ({ problems: null as Problem[] | null, unreachable: false }));

export const useProblems = (matches: (problem: Problem) => boolean) =>
  useChecked(useShallow(({ problems }) => problems?.filter(matches) ?? []));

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

function show(problems: Problem[]) {
  useChecked.setState({ unreachable: false });
  if (useChecked.getState().problems && same(problems, useChecked.getState().problems)) return;
  const byTask = new Map<string, string[]>();
  for (const { task_id, message } of problems) {
    if (task_id) byTask.set(task_id, [...(byTask.get(task_id) ?? []), message]);
  }
  useChecked.setState({ problems });
  useEditor.setState({ problems: byTask });
}

export function useChecking() {
  useEffect(() => {
    const stopped = new AbortController();
    let checked: Document | undefined;
    let timer: number | undefined;
    let asking = false;

    // A larger graph waits for a longer pause, so that checking it never competes with typing.
    function checkSoon(delayMs = 200 + useEditor.getState().document.tasks.length / 4) {
      clearTimeout(timer);
      timer = window.setTimeout(check, delayMs);
    }

    async function check() {
      const { document } = useEditor.getState();
      if (asking) return checkSoon();
      if (checked && meanTheSame(checked, document)) return;
      asking = true;
      try {
        const reply = await api.post<Schemas["Check"]>(
          "documents/check/",
          { document },
          { signal: stopped.signal },
        );
        checked = document;
        show(reply.problems);
      } catch {
        if (stopped.signal.aborted) return;
        checked = undefined;
        useChecked.setState({ unreachable: true });
        checkSoon(RETRY_MS);
      } finally {
        asking = false;
      }
    }

    checkSoon();
    const unsubscribe = useEditor.subscribe((now, before) => now.document !== before.document && checkSoon());
    return () => {
      unsubscribe();
      stopped.abort();
      clearTimeout(timer);
      useChecked.setState(useChecked.getInitialState());
    };
  }, []);
}
