/** Edits to a document. Each returns a new one that shares whatever did not change. */

import { wantedOutcomes, withGuard } from "./branches";
import { AUTO, castOf, recast } from "./cast";
import {
  type Agent,
  type Connection,
  connectionKey,
  type Document,
  idMaker,
  type Note,
  type Point,
  same,
  type Task,
} from "./document";
import { boundsOf, boxesOf, CARD, PITCH, shift, taskBox } from "./geometry";
import { joinPins, withoutIdlePins } from "./pins";
import { descendantsOf, topologyOf } from "./topology";

export interface Selection {
  tasks: string[];
  notes: string[];
  connections: Connection[];
}

export const NOTHING: Selection = { tasks: [], notes: [], connections: [] };

export const changeTask = (document: Document, id: string, change: (task: Task) => Task): Document => ({
  ...document,
  tasks: document.tasks.map((task) => (task.id === id ? change(task) : task)),
});

export const changeNote = (document: Document, id: string, patch: Partial<Note>): Document => ({
  ...document,
  notes: document.notes?.map((note) => (note.id === id ? { ...note, ...patch } : note)),
});

/** From a condition, `outcomes` join those on which the target runs. With none, it runs on any. */
export const connect = (document: Document, { source, target }: Connection, outcomes: string[] = []) =>
  changeTask(document, target, (task) => {
    const wanted = wantedOutcomes(task, source);
    const guarded =
      outcomes.length || wanted.length
        ? withGuard(task, source, outcomes.length ? [...wanted, ...outcomes] : [])
        : task;
    return task.depends_on?.includes(source)
      ? guarded
      : { ...guarded, depends_on: [...(task.depends_on ?? []), source] };
  });

export const outcomesAlong = ({ tasks }: Document, { source, target }: Connection) =>
  wantedOutcomes(
    tasks.find((task) => task.id === target),
    source,
  );

export const linksOf = ({ depends_on = [], when = {}, fallback }: Task) => [
  ...depends_on,
  ...Object.keys(when),
  ...(fallback ? [fallback] : []),
];

/** The task with no connection from, guard on or fallback to a task that is gone. */
export function withoutLinks(task: Task, isGone: (id: string) => boolean): Task {
  if (!linksOf(task).some(isGone)) return task;
  return {
    ...task,
    depends_on: task.depends_on?.filter((id) => !isGone(id)),
    when: task.when && Object.fromEntries(Object.entries(task.when).filter(([id]) => !isGone(id))),
    fallback: task.fallback && isGone(task.fallback) ? undefined : task.fallback,
  };
}

export function remove(document: Document, selection: Partial<Selection>): Document {
  const [tasks, notes] = [new Set(selection.tasks), new Set(selection.notes)];
  const connections = new Set(selection.connections?.map(connectionKey));
  const isCut = (source: string, target: string) =>
    tasks.has(source) || connections.has(connectionKey({ source, target }));
  return withoutIdlePins({
    ...document,
    tasks: document.tasks
      .filter((task) => !tasks.has(task.id))
      .map((task) => withoutLinks(task, (id) => isCut(id, task.id))),
    notes: document.notes?.filter((note) => !notes.has(note.id)),
  });
}

export function move(document: Document, selection: Partial<Selection>, by: Point): Document {
  const [tasks, notes] = [new Set(selection.tasks), new Set(selection.notes)];
  return {
    ...document,
    tasks: document.tasks.map((task) =>
      tasks.has(task.id) ? { ...task, position: shift(taskBox(task), by) } : task,
    ),
    notes: document.notes?.map((note) =>
      notes.has(note.id) ? { ...note, position: shift(note.position, by) } : note,
    ),
  };
}

/** Routes a connection through task `id`, and pushes what follows to the right if there is no room. */
export function insertInto(document: Document, { source, target }: Connection, id: string): Document {
  const cut = remove(document, { connections: [{ source, target }] });
  const outcomes = outcomesAlong(document, { source, target });
  const routed = connect(connect(cut, { source, target: id }, outcomes), { source: id, target });
  // With other parents the target would now run on any outcome, so it keeps its guard too.
  const joined = changeTask(routed, target, (task) =>
    outcomes.length && task.depends_on?.length !== 1 ? withGuard(task, source, outcomes) : task,
  );
  const left = (of: string) => taskBox(joined.tasks.find((task) => task.id === of) ?? {}).x;
  const shortfall = (from: number, to: number) => (to - from < CARD.width + 40 ? from + PITCH.x - to : 0);
  const own = shortfall(left(source), left(id));
  const following = [target, ...descendantsOf(topologyOf(joined.tasks), target)];
  const pushed = move(joined, { tasks: following }, { x: shortfall(left(id) + own, left(target)), y: 0 });
  return move(pushed, { tasks: [id] }, { x: own, y: 0 });
}

/** Points a task at new ids. Its prompts are the server's to rewrite. */
export function relink(task: Task, ids: ReadonlyMap<string, string>): Task {
  const aliases = Object.entries(task.input_from ?? {});
  if (![task.id, ...linksOf(task), ...aliases.map(([, id]) => id)].some((id) => ids.has(id))) return task;
  const renamed = (id: string) => ids.get(id) ?? id;
  return {
    ...task,
    id: renamed(task.id),
    depends_on: task.depends_on?.map(renamed),
    input_from: Object.fromEntries(aliases.map(([alias, id]) => [alias, renamed(id)])),
    when:
      task.when && Object.fromEntries(Object.entries(task.when).map(([id, guard]) => [renamed(id), guard])),
    fallback: task.fallback && renamed(task.fallback),
  };
}

/** The selection as a graph of its own, with the agents, variables and subgraphs that its tasks use. */
export function extract(document: Document, selection: Selection): Document {
  const [taskIds, noteIds] = [new Set(selection.tasks), new Set(selection.notes)];
  const tasks = document.tasks.filter((task) => taskIds.has(task.id));
  const agentIds = new Set(tasks.flatMap(castOf));
  for (const id of agentIds)
    agentIds.add(document.agents?.find((agent) => agent.id === id)?.hand_off_to ?? id);
  const agents = document.agents?.filter((agent) => agentIds.has(agent.id) || agentIds.has(AUTO));
  const expressions = [
    JSON.stringify([tasks, agents]).match(/\{[{%][^}]*/g),
    tasks.map((task) => [task.for_each, task.repeat?.until, "expression" in task ? task.expression : ""]),
  ].join();
  return withoutIdlePins({
    name: document.name,
    variables: document.variables?.filter((variable) => expressions.includes(variable.name)),
    agents,
    tasks: tasks.map((task) => withoutLinks(task, (id) => !taskIds.has(id))),
    notes: document.notes?.filter((note) => noteIds.has(note.id)),
    subgraphs: document.subgraphs,
  });
}

/** The new id of each task of `part` whose own id `document` already uses. */
export function clashingIds(document: Document, part: Document): Map<string, string> {
  const used = new Set(document.tasks.map((task) => task.id));
  const makeId = idMaker([...document.tasks, ...part.tasks]);
  return new Map(part.tasks.filter((task) => used.has(task.id)).map((task) => [task.id, makeId(task.id)]));
}

/** Adds `part`, whose task ids must be free, with its top left at `corner`. An agent that is already here is shared. */
export function graft(
  document: Document,
  part: Document,
  corner: Point,
): { document: Document; selection: Selection } {
  const bounds = boundsOf(boxesOf(part));
  const by = { x: corner.x - bounds.x, y: corner.y - bounds.y };
  const agents: Agent[] = [...(document.agents ?? [])];
  const [makeAgentId, makeNoteId] = [idMaker(agents), idMaker(document.notes ?? [])];
  const agentIds = new Map<string, string>();
  for (const agent of part.agents ?? []) {
    const twin = agents.find(
      (other) => other.id.startsWith(agent.id) && same({ ...other, id: agent.id }, agent),
    );
    const id = twin?.id ?? makeAgentId(agent.id);
    agentIds.set(agent.id, id);
    if (!twin) agents.push({ ...agent, id });
  }
  for (const added of agents.slice(document.agents?.length ?? 0))
    if (added.hand_off_to) added.hand_off_to = agentIds.get(added.hand_off_to) ?? added.hand_off_to;
  const { subgraphs, tasks: pinned } = joinPins(document, part);
  const tasks = pinned.map((task) => ({
    ...recast(task, agentIds),
    position: shift(taskBox(task), by),
  }));
  const notes = (part.notes ?? []).map((note) => ({
    ...note,
    id: makeNoteId(note.id),
    position: shift(note.position, by),
  }));
  const declared = new Set(document.variables?.map((variable) => variable.name));
  return {
    document: {
      ...document,
      variables: [
        ...(document.variables ?? []),
        ...(part.variables ?? []).filter(({ name }) => !declared.has(name)),
      ],
      agents,
      subgraphs,
      tasks: [...document.tasks, ...tasks],
      notes: [...(document.notes ?? []), ...notes],
    },
    selection: { ...NOTHING, tasks: tasks.map((task) => task.id), notes: notes.map((note) => note.id) },
  };
}
