/** Edits to the graph's settings, agents and variables. */

import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { castOf } from "../../graph/cast";
import { type Agent, type Document, idMaker, same, type Task } from "../../graph/document";
import { announce } from "../../ui/announcer";
import { edit, useEditor } from "../store";
import { usePanel } from "./panel";

export type Variable = Schemas["Variable"];

const typing = (...owner: unknown[]) => ({ coalesce: JSON.stringify(owner) });

export const usesAgent = (task: Task, id: string) => castOf(task).includes(id);

export const updateGraph = (patch: Partial<Document>) =>
  edit(
    "Edit the graph's settings",
    (document) => ({ ...document, ...patch }),
    typing("graph", Object.keys(patch)),
  );

export function updateAgent(id: string, patch: Partial<Agent>) {
  const change = (document: Document) => ({
    ...document,
    agents: document.agents?.map((agent) => (agent.id === id ? { ...agent, ...patch } : agent)),
  });
  edit(`Edit ${id}`, change, typing("agent", id, Object.keys(patch)));
}

export function updateVariable(name: string, patch: Partial<Variable>) {
  const change = (document: Document) => ({
    ...document,
    variables: document.variables?.map((each) => (each.name === name ? { ...each, ...patch } : each)),
  });
  edit(`Edit ${name}`, change, typing("variable", name, Object.keys(patch)));
}

/** `then` makes further changes, in the same undo step. */
export function addAgent(then = (document: Document, _id: string) => document) {
  const id = idMaker(useEditor.getState().document.agents ?? [])("agent_1");
  edit(`Add ${id}`, (document) => then({ ...document, agents: [...(document.agents ?? []), { id }] }, id));
  return id;
}

/** A name that no task, variable or alias has, since they share one namespace. */
export function freeName(wanted: string) {
  const { tasks, variables = [] } = useEditor.getState().document;
  const names = [
    ...variables.map(({ name }) => name),
    ...tasks.flatMap((task) => Object.keys(task.input_from ?? {})),
  ];
  return idMaker([...tasks, ...names.map((id) => ({ id }))])(wanted);
}

export function addVariable(name: string) {
  const add = (document: Document) =>
    document.variables?.some((variable) => variable.name === name)
      ? document
      : { ...document, variables: [...(document.variables ?? []), { name, required: true }] };
  edit(`Add ${name}`, add);
  announce(`Added the input ${name}`);
}

export const removeAgent = (id: string) =>
  edit(`Delete ${id}`, (document) => ({
    ...document,
    agents: document.agents?.filter((agent) => agent.id !== id),
  }));

export const removeVariable = (name: string) =>
  edit(`Delete ${name}`, (document) => ({
    ...document,
    variables: document.variables?.filter((variable) => variable.name !== name),
  }));

/** Only the server reads templates, so it does the renaming. Rejects with its reason if it refuses. */
export async function rename(change: Omit<Schemas["RenameRequest"], "document">): Promise<void> {
  const { document: sent, graphId } = useEditor.getState();
  const { document } = await api.post<{ document: Document }>("documents/rename/", {
    ...change,
    document: sent,
  });
  const now = useEditor.getState();
  if (now.graphId !== graphId) return;
  // Renamed or deleted meanwhile, so there is nothing left to do.
  if (change.part === "task" && !now.document.tasks.some(({ id }) => id === change.old)) return;
  // The answer lacks any edit that was made while it was on its way.
  if (now.document !== sent) return rename(change);
  const tasks = document.tasks.map((task, n) => (same(task, sent.tasks[n]) ? (sent.tasks[n] as Task) : task));
  const follow = <Name>(name: Name) => (name === change.old ? change.new : name);
  const select =
    change.part === "task" ? { ...now.selection, tasks: now.selection.tasks.map(follow) } : undefined;
  const { tab, open } = usePanel.getState();
  edit(`Rename ${change.old} to ${change.new}`, () => ({ ...document, tasks }), { select });
  usePanel.setState({ tab, open: change.part === "field" ? open : follow(open) });
  announce(`Renamed ${change.old} to ${change.new}`);
}
