import { api } from "../../api/client";
import { refresh, useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import type { Agent, Document, Task } from "../../graph/document";
import { changeTask, graft } from "../../graph/edits";
import { ORIGIN } from "../../graph/geometry";
import { announce } from "../../ui/announcer";
import { edit } from "../store";

export type Card = Schemas["AgentCard"];

const PATH = "agent-cards/";

export const FACTS = {
  when_to_use: "When to use it",
  input: "Input",
  output: "Output",
  limits: "Known limits",
} as const;
export const FACT_KEYS = Object.keys(FACTS) as (keyof typeof FACTS)[];

export const nameOf = ({ agent }: Card) => agent.role || agent.id;

export const useCards = () => useGet<Card[]>(PATH);

/** A card with no id is added. */
export async function saveCard({ id, ...card }: Card) {
  await (id ? api.put(`${PATH}${id}/`, card) : api.post(PATH, card));
  await refresh(PATH);
}

export async function deleteCard({ id }: Card) {
  await api.delete(`${PATH}${id}/`);
  await refresh(PATH);
}

/** Gives the task this agent, which joins the graph unless its twin is already there. */
export function assignAgent(taskId: string, agent: Agent) {
  function assign(document: Document) {
    const part = { name: "", agents: [agent], tasks: [{ id: taskId, agent_id: agent.id }] };
    const { agents, tasks } = graft({ ...document, tasks: [] }, part, ORIGIN).document;
    const { agent_id } = tasks[0] as Schemas["SingleTask"];
    return changeTask({ ...document, agents }, taskId, (task) => ({ ...task, agent_id }) as Task);
  }
  edit(`Change the agent of ${taskId}`, assign);
  announce(`${taskId} now uses ${agent.role || agent.id}`);
}

/** Whether the task has one agent, which a card could replace. */
export const takesAgent = (task?: Task) =>
  Boolean(
    task && (["SINGLE", "PLANNER"].includes(task.type ?? "SINGLE") || ("agent_id" in task && task.agent_id)),
  );
