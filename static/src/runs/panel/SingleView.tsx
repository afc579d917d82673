import { Markdown } from "../../ui/Markdown";
import { Tabs } from "../../ui/Tabs";
import type { TaskDetail } from "../run";
import { ModelAnswer, ModelPrompt } from "./ModelStep";
import { Section } from "./parts";
import { StepList } from "./StepList";

export function SingleView({ task }: { task: TaskDetail }) {
  const call = task.steps.findLast((step) => step.kind === "model");
  if (!task.steps.length && !task.summary) return null;
  const showsCall = call && (task.status !== "completed" || call.result?.text === task.summary);
  const answer = showsCall ? (
    <ModelAnswer step={call} />
  ) : (
    <Section title="Answer" copy={task.summary}>
      <Markdown text={task.summary} />
    </Section>
  );
  const tabs = [
    { id: "answer", label: "Answer", content: answer },
    ...(call ? [{ id: "prompt", label: "Prompt", content: <ModelPrompt step={call} /> }] : []),
    { id: "steps", label: `Steps (${task.steps.length})`, content: <StepList steps={task.steps} /> },
  ];
  return (
    <Tabs
      label="About this task"
      tabs={tabs.map((tab) => ({
        ...tab,
        content: <div className="panel-content stack">{tab.content}</div>,
      }))}
    />
  );
}
