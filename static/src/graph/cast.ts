/** Where each type of task names its agents. */

import type { Task } from "./document";

/** In place of an agent's id, it leaves the choice to routing. */
export const AUTO = "auto";

function parts(task: Task) {
  if (task.type === "DELIBERATION")
    return [task.deliberation?.judge, ...(task.deliberation?.participants ?? [])];
  if (task.type === "TEAM") return [task.team?.leader, ...(task.team?.members ?? [])];
  return "agent_id" in task ? [task.agent_id] : [];
}

/** The task's agents, the one in charge first. */
export const castOf = (task: Task) => [...new Set(parts(task))].filter((id): id is string => Boolean(id));

export function recast(task: Task, ids: ReadonlyMap<string, string>): Task {
  if (!castOf(task).some((id) => ids.has(id))) return task;
  const renamed = (id = "") => ids.get(id) ?? id;
  if (task.type === "DELIBERATION") {
    const { judge, participants, ...rest } = task.deliberation ?? {};
    return {
      ...task,
      deliberation: { ...rest, judge: renamed(judge), participants: participants?.map(renamed) },
    };
  }
  if (task.type === "TEAM") {
    const { leader, members, ...rest } = task.team ?? {};
    return { ...task, team: { ...rest, leader: renamed(leader), members: members?.map(renamed) } };
  }
  return "agent_id" in task ? { ...task, agent_id: renamed(task.agent_id) } : task;
}
