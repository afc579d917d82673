import type { Run, RunTask, Step } from "../run";

export interface RunEvent {
  type: "event";
  number: number;
  run: Partial<Run>;
  tasks: RunTask[];
  steps: string[];
}

export interface Delta {
  type: "delta";
  task_id: string;
  key: string;
  attempt: number;
  offset: number;
  text: string;
}

export interface RunState {
  run: Omit<Run, "tasks">;
  /** In the document's order. A task's object is replaced only when that task changes. */
  tasks: Map<string, RunTask>;
  watched: string | null;
  /** Goes up whenever what the server holds about the watched task may have changed. */
  watchedRevision: number;
  /** What the watched task's steps have streamed so far, by `stepName`. */
  liveText: Map<string, string>;
  connected: boolean;
  /** Why the server no longer shows this run to this person. */
  refusal?: string;
}

/** A map streams thousands of answers, and only the latest can still be on their way. */
const MOST_STREAMS = 300;

export const stepName = ({ key, attempt }: Pick<Step, "key" | "attempt">) => `${attempt}:${key}`;

export function startingState({ tasks, ...run }: Run): RunState {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  return { run, tasks: byId, watched: null, watchedRevision: 0, liveText: new Map(), connected: true };
}

/** Takes the server's word for the whole run, unless events have already told of something newer. */
export function withSnapshot(state: RunState, snapshot: Run): RunState {
  if (snapshot.last_event < state.run.last_event) return state;
  if (snapshot.last_event === state.run.last_event) {
    const { output, models, course } = snapshot;
    return { ...state, run: { ...state.run, output, models, course } };
  }
  const { run, tasks } = startingState(snapshot);
  return { ...state, run, tasks, watchedRevision: state.watchedRevision + 1 };
}

function withEvents(state: RunState, events: RunEvent[]): RunState {
  let { run, tasks, watchedRevision } = state;
  for (const event of events) {
    if (event.number <= run.last_event) continue;
    run = { ...run, ...event.run, last_event: event.number };
    if (event.tasks.length && tasks === state.tasks) tasks = new Map(tasks);
    for (const task of event.tasks) tasks.set(task.id, task);
    const touched = [...event.steps, ...event.tasks.map(({ id }) => id)];
    if (state.watched !== null && touched.includes(state.watched)) watchedRevision++;
  }
  return { ...state, run, tasks, watchedRevision };
}

function withDelta(state: RunState, delta: Delta): RunState {
  const known = state.liveText.get(stepName(delta)) ?? "";
  const isAfterGap = delta.offset > known.length;
  // The server resends from the start, in pieces, which must not shorten the text meanwhile.
  const isRepeat = known.startsWith(delta.text, delta.offset);
  if (delta.task_id !== state.watched || isAfterGap || isRepeat) return state;
  const text = known.slice(0, delta.offset) + delta.text;
  const others = [...state.liveText].filter(([name]) => name !== stepName(delta)).slice(-MOST_STREAMS);
  return { ...state, liveText: new Map(others).set(stepName(delta), text) };
}

export function withMessages(state: RunState, messages: (RunEvent | Delta)[]): RunState {
  const events = messages.filter((message) => message.type === "event");
  return messages.filter((message) => message.type === "delta").reduce(withDelta, withEvents(state, events));
}
