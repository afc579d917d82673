import type { ComponentType } from "react";
import { QuestionCard } from "../../inbox/QuestionCard";
import { may } from "../../people/access";
import { Fold } from "../../ui/Fold";
import { formatNumber } from "../../ui/format";
import { Tabs } from "../../ui/Tabs";
import { RichText } from "../../ui/Value";
import { useRun } from "../live/liveRun";
import type { TaskDetail } from "../run";
import type { Form, ViewProps } from "../work/place";
import { VIEWS } from "../work/views";
import { Experience } from "./Experience";
import { ModelPrompt } from "./ModelStep";
import { StepList } from "./StepList";
import { lastCall } from "./stepRoles";
import { FilesUsed } from "./ToolStep";

/** A map can ask hundreds at once, and its items should stay within reach. */
const MOST_QUESTIONS = 3;

function Questions({ work: { questions, trail } }: { work: TaskDetail }) {
  const canAnswer = may(useRun(), "run");
  const here = trail.at(-1)?.key ?? "";
  return (
    <>
      {questions.slice(0, MOST_QUESTIONS).map((question) => (
        <QuestionCard key={question.step_id} question={question} readOnly={!canAnswer}>
          {question.topic !== "leader" &&
            question.part.slice(here.length).split("/").filter(Boolean).join(" › ")}
        </QuestionCard>
      ))}
      {questions.length > MOST_QUESTIONS && <p className="muted">More questions follow these.</p>}
    </>
  );
}

/** What `summary_limit` had condensed. */
function Uncondensed({ work }: { work: TaskDetail }) {
  const part = work.parts.find(({ kind }) => kind === "condensed");
  return (
    part && (
      <Fold title={`${part.title}. The whole result`}>
        <RichText text={String(part.details.whole)} />
      </Fold>
    )
  );
}

export function WorkTabs({ form, ...props }: ViewProps & { form: Form }) {
  const { work } = props;
  const View = VIEWS[form].View as ComponentType<ViewProps>;
  const call = lastCall(work.steps);
  const main = (
    <>
      <Questions work={work} />
      <View {...props} />
      <Uncondensed work={work} />
      <Experience work={work} />
      {form !== "TOOL" && <FilesUsed read={work.read} wrote={work.wrote} />}
    </>
  );
  const tabs = [
    { id: "main", label: VIEWS[form].label, content: main },
    call && { id: "prompt", label: "Prompt", content: <ModelPrompt step={call} /> },
    work.steps.length > 0 && {
      id: "steps",
      label: `Steps (${formatNumber(work.steps.length)})`,
      content: <StepList steps={work.steps} />,
    },
  ].flatMap((tab) =>
    tab ? { ...tab, content: <div className="panel-content stack">{tab.content}</div> } : [],
  );
  return <Tabs label="About this task" tabs={tabs} />;
}
