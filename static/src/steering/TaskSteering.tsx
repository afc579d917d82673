import { ArrowRightToLine, GitFork, PenLine, StepForward } from "lucide-react";
import { useState } from "react";
import { describeCost } from "../cost/money";
import type { Task } from "../graph/document";
import { may } from "../people/access";
import { describeUsage } from "../runs/facts";
import { useRun, useRunState } from "../runs/live/liveRun";
import { useRunGraph } from "../runs/page/runGraph";
import { useResume } from "../runs/page/useResume";
import { isActive, isDiscardedGuess, type TaskDetail } from "../runs/run";
import { Button } from "../ui/Button";
import { Fold } from "../ui/Fold";
import { Notice } from "../ui/Notice";
import { RichText } from "../ui/Value";
import { CorrectDialog, ForkDialog } from "./ResultDialogs";
import { takesWrittenResult } from "./ResultField";
import "./steering.css";

function Strides({ task }: { task: Task }) {
  const { waitOf } = useRunGraph();
  const isReady = useRunState((state) => !("ids" in waitOf(task, state)));
  const { resume, question } = useResume();
  return (
    <>
      <Button
        size="small"
        icon={isReady ? StepForward : ArrowRightToLine}
        busy={resume.isPending}
        onClick={() => resume.mutate(isReady ? { step: "task", task: task.id } : { up_to: task.id })}
      >
        {isReady ? "Run this task" : "Run up to here"}
      </Button>
      {question}
    </>
  );
}

/** What a person has done to one task of a run, and can do to it. */
export function TaskSteering({ task, work }: { task: Task; work: TaskDetail }) {
  const run = useRun();
  const [opened, open] = useState<"correct" | "fork">();
  const Opened = opened && { correct: CorrectDialog, fork: ForkDialog }[opened];
  const isStopped = !isActive(run) && run.status !== "completed";
  return (
    <>
      {isDiscardedGuess(work) && (
        <Notice tone="warning">
          Discarded work. Tokens: {describeUsage(work.usage)}. Cost: {describeCost(work)}.
        </Notice>
      )}
      {work.by_hand === "corrected" && (
        <Fold title="The original, before a person corrected it">
          <div className="original-result">
            <RichText text={work.original} />
          </div>
        </Fold>
      )}
      <div className="row wrap">
        {may(run, "run") && run.status === "paused" && work.status === "pending" && <Strides task={task} />}
        {may(run, "edit") && isStopped && work.status === "completed" && takesWrittenResult(task) && (
          <Button size="small" icon={PenLine} onClick={() => open("correct")}>
            Correct the result
          </Button>
        )}
        {may(run, "run") && !run.course.alone && (
          <Button size="small" icon={GitFork} onClick={() => open("fork")}>
            Fork here
          </Button>
        )}
      </div>
      {Opened && <Opened task={task} work={work} onClose={() => open(undefined)} />}
    </>
  );
}
