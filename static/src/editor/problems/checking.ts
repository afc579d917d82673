/** Asks the server what is wrong with the graph, shortly after each edit. */

import { useEffect } from "react";
import { create } from "zustand";
import { useShallow } from "zustand/shallow";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { same } from "../../graph/document";
import { useEditor } from "../store";
import { whenSettled } from "../whenSettled";

export type Problem = Schemas["Problem"];

/** `problems` is null until the first answer. While `unreachable`, they may be out of date. */
export const useChecked = create(() => ({ problems: null as Problem[] | null, unreachable: false }));

export const useProblems = (matches: (problem: Problem) => boolean) =>
  useChecked(useShallow(({ problems }) => problems?.filter(matches) ?? []));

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
    const watch = whenSettled(async (document, signal) => {
      try {
        show((await api.post<Schemas["Check"]>("documents/check/", { document }, { signal })).problems);
      } catch (error) {
        if (!signal.aborted) useChecked.setState({ unreachable: true });
        throw error;
      }
    });
    return () => {
      watch.stop();
      useChecked.setState(useChecked.getInitialState());
    };
  }, []);
}
