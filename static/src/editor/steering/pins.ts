/** The open graph's pinned results. The server keeps them beside the document, so edits must carry them along. */

import { useEffect } from "react";
import { create } from "zustand";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { same, type Task } from "../../graph/document";
import { topologyOf } from "../../graph/topology";
import { toast, toastError } from "../../ui/toasts";
import { autosave } from "../saving/session";
import { useEditor } from "../store";

export const usePins = create(() => ({ pins: new Map() as ReadonlyMap<string, string> }));

/** Pins that wait for their task to appear. Undoing a deletion brings back the very object, and so its pin. */
const adrift = new WeakMap<Task, string>();
let latest: Promise<unknown> = Promise.resolve();

/** One request at a time. Only the last reply is shown, since earlier ones lack the changes that wait. */
function inTurn(request: (path: string) => Promise<Schemas["Pins"]>) {
  const { graphId } = useEditor.getState();
  const reply = latest.then(() => request(`graphs/${graphId}/pins/`));
  const shown: Promise<void> = reply.then(
    ({ pins }) => {
      const isCurrent = latest === shown && useEditor.getState().graphId === graphId;
      if (isCurrent && !same(pins, Object.fromEntries(usePins.getState().pins)))
        usePins.setState({ pins: new Map(Object.entries(pins)) });
    },
    () => {},
  );
  latest = shown;
  return reply;
}

export const loadPins = () => inTurn((path) => api.get(path));

export const pinsSaved = () => latest;

/** The server checks the text against the saved task, so the graph goes first. */
export function setPin(task: string, text: string | null) {
  const session = autosave;
  return inTurn((path) => session.flush().then(() => api.post(path, { task, text })));
}

export function unpin(id: string) {
  const text = usePins.getState().pins.get(id) ?? "";
  const action = { label: "Undo", run: () => setPin(id, text).catch(toastError) };
  setPin(id, null).then(() => toast(`Unpinned ${id}.`, { action }), toastError);
}

function follow(before: Task[], now: Task[]) {
  const old = usePins.getState().pins;
  const pins = new Map(old);
  const [idsBefore, idsNow] = [new Set(before.map(({ id }) => id)), topologyOf(now).numbers];
  for (const [place, task] of before.entries()) {
    const [text, successor] = [old.get(task.id), now[place]];
    if (text === undefined || idsNow.has(task.id)) continue;
    pins.delete(task.id);
    const isRenamed =
      successor &&
      !idsBefore.has(successor.id) &&
      now.length === before.length &&
      same(task.position, successor.position);
    adrift.set(isRenamed ? successor : task, text);
  }
  for (const task of now) {
    const text = idsBefore.has(task.id) ? undefined : adrift.get(task);
    if (text === undefined) continue;
    pins.set(task.id, text);
    adrift.delete(task);
  }
  const changed = [...new Set([...pins.keys(), ...old.keys()])].filter((id) => old.get(id) !== pins.get(id));
  if (changed.length) usePins.setState({ pins });
  for (const id of changed) {
    setPin(id, pins.get(id) ?? null).catch(
      (error) =>
        usePins.getState().pins.has(id) &&
        toastError(new Error(`The pin of ${id} could not follow that edit. ${error.message}`)),
    );
  }
}

export function usePinKeeping(graphId: string) {
  useEffect(() => {
    loadPins().catch(() => {}); // The Run dialog asks again.
    const unsubscribe = useEditor.subscribe(({ document: { tasks }, graphId: openId }, { document: old }) => {
      if (tasks === old.tasks) return;
      const sameIds =
        tasks.length === old.tasks.length && tasks.every(({ id }, n) => id === old.tasks[n]?.id);
      if (openId === graphId && !sameIds) follow(old.tasks, tasks);
    });
    return () => {
      unsubscribe();
      usePins.setState(usePins.getInitialState());
    };
  }, [graphId]);
}
