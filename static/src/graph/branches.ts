/** A condition's outcomes, and the `when` guards that test them. */

import { fieldOf, type Task } from "./document";

type Guard = NonNullable<Task["when"]>[string];

const YES_OR_NO = ["true", "false"];
const NONE: string[] = [];

export function outcomesOf(task: Partial<Task> | undefined): string[] {
  if (task?.type !== "CONDITION") return NONE;
  return task.choices?.length ? task.choices : YES_OR_NO;
}

/** The outcomes of that condition on which the task runs. With none, it runs on any. */
export function wantedOutcomes(task: Task | undefined, conditionId: string): string[] {
  const guard = task?.when && (fieldOf(task.when, conditionId) as Guard | undefined);
  return guard === undefined ? NONE : [guard].flat().map(String);
}

export function withGuard(task: Task, conditionId: string, outcomes: string[]): Task {
  const values = [...new Set(outcomes)].map((text) => (YES_OR_NO.includes(text) ? text === "true" : text));
  const [first, second] = values;
  const others = Object.entries(task.when ?? {}).filter(([id]) => id !== conditionId);
  const when =
    first === undefined
      ? Object.fromEntries(others)
      : { ...task.when, [conditionId]: second === undefined ? first : values };
  return { ...task, when };
}

/** Makes the guards on a condition follow its outcomes' new names. */
export function renameOutcomes(tasks: Task[], conditionId: string, names: ReadonlyMap<string, string>) {
  return tasks.map((task) => {
    const wanted = wantedOutcomes(task, conditionId);
    if (!wanted.some((outcome) => names.has(outcome))) return task;
    return withGuard(
      task,
      conditionId,
      wanted.map((outcome) => names.get(outcome) ?? outcome),
    );
  });
}

/** The first outcome that leads nowhere yet. */
export function unusedOutcome(tasks: readonly Task[], condition: Task | undefined) {
  const outcomes = outcomesOf(condition);
  if (!condition || !outcomes.length) return undefined;
  const used = new Set(tasks.flatMap((task) => wantedOutcomes(task, condition.id)));
  return outcomes.find((outcome) => !used.has(outcome));
}
