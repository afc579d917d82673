import type { ComponentType } from "react";
import type { Task, TaskOf, TaskType } from "../../graph/document";
import type { Problem } from "../problems/checking";
import { ApprovalForm } from "./forms/ApprovalForm";
import { CheckForm } from "./forms/CheckForm";
import { ConditionForm } from "./forms/ConditionForm";
import { DebateForm } from "./forms/DebateForm";
import { PlannerForm } from "./forms/PlannerForm";
import { SingleForm } from "./forms/SingleForm";
import { SubgraphForm } from "./forms/SubgraphForm";
import { TeamForm } from "./forms/TeamForm";
import { TemplateForm } from "./forms/TemplateForm";
import { ToolForm } from "./forms/ToolForm";

export interface TaskFormProps<Kind extends Task = Task> {
  task: Kind;
  /** This task's problems. Pass them to `Keyed`, which shows those of its field. */
  problems: Problem[];
}

/** The fields of each type of task. The panel adds those that all types share. */
export const TASK_FORMS: { [Type in TaskType]: ComponentType<TaskFormProps<TaskOf<Type>>> } = {
  SINGLE: SingleForm,
  DELIBERATION: DebateForm,
  TEAM: TeamForm,
  PLANNER: PlannerForm,
  CONDITION: ConditionForm,
  CHECK: CheckForm,
  APPROVAL: ApprovalForm,
  TEMPLATE: TemplateForm,
  TOOL: ToolForm,
  SUBGRAPH: SubgraphForm,
};
