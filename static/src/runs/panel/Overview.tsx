import { type ReactNode, useMemo } from "react";
import { describeCost } from "../../cost/money";
import { Board } from "../../memory/Board";
import { Lineage } from "../../steering/Lineage";
import { formatNumber, plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { RichText } from "../../ui/Value";
import { describeRunUsage, Elapsed } from "../facts";
import { useRun, useRunState } from "../live/liveRun";
import { useRunGraph } from "../page/runGraph";
import { SaveFinalGraph } from "../page/SaveFinalGraph";
import { ReplayNotice } from "../replay/ReplayNotice";
import { handlingOf, type RunTask } from "../run";
import { BlockedChain, farthestBlocked } from "./explanations";
import { BAR_ORDER, Progress } from "./Progress";
import { Facts, Section, TaskLink } from "./parts";
import { TaskRow } from "./TaskList";
import { TimeRemaining } from "./TimeRemaining";

const MOST_LISTED = 8;
const REMAINING: [string, ReactNode] = ["Remaining", <TimeRemaining key="remaining" />];

type Groups = Map<RunTask["status"], RunTask[]>;

function Failure({ task, blocked }: { task: RunTask; blocked: RunTask[] }) {
  const victims = blocked.filter(({ blocked_by }) => blocked_by[0] === task.id);
  const farthest = farthestBlocked(victims) ?? task;
  const handling = handlingOf(task, useRunGraph().definitions.get(task.id));
  return (
    <div className="failure stack">
      <BlockedChain task={farthest} />
      <p className="failure-cause small">{task.error}</p>
      {handling && <p className="muted small">Handled. {handling}</p>}
      {victims.length > farthest.blocked_by.length && (
        <p className="muted small">It blocks {plural(victims.length, "task")} in all.</p>
      )}
    </div>
  );
}

function More({ count }: { count: number }) {
  return (
    count > MOST_LISTED && (
      <p className="muted small">The Tasks tab lists {formatNumber(count - MOST_LISTED)} more.</p>
    )
  );
}

export function Overview() {
  const run = useRun();
  const tasks = useRunState((state) => state.tasks);
  const groups = useMemo(() => {
    const byStatus: Groups = new Map(BAR_ORDER.map((status) => [status, []]));
    for (const task of tasks.values()) byStatus.get(task.status)?.push(task);
    return byStatus;
  }, [tasks]);
  const having = (status: RunTask["status"]) => groups.get(status) ?? [];
  const [failed, underWay] = [having("failed"), [...having("waiting"), ...having("running")]];
  return (
    <div className="panel-content stack">
      {run.replay && <ReplayNotice />}
      {run.rehearsal && !run.replay && (
        <Notice>This is a rehearsal. A stand-in writes the answers, and nothing is spent.</Notice>
      )}
      <Lineage />
      <Progress
        noun="task"
        total={tasks.size}
        counts={Object.fromEntries(BAR_ORDER.map((status) => [status, having(status).length]))}
      />
      <Facts
        facts={[
          ["Time", <Elapsed key="time" of={run} />],
          ...(run.status === "running" && !run.rehearsal && !run.replay ? [REMAINING] : []),
          ["Tokens", describeRunUsage(run)],
          ["Cost", describeCost(run)],
        ]}
      />
      {failed.length > 0 && (
        <Section title="What went wrong">
          {failed.slice(0, MOST_LISTED).map((task) => (
            <Failure key={task.id} task={task} blocked={having("blocked")} />
          ))}
          <More count={failed.length} />
        </Section>
      )}
      {underWay.length > 0 && (
        <Section title="Under way">
          <div className="under-way">
            {underWay.slice(0, MOST_LISTED).map((task) => (
              <TaskRow key={task.id} task={task} />
            ))}
          </div>
          <More count={underWay.length} />
        </Section>
      )}
      {run.output && run.finished_at ? (
        <Section title="Result" copy={run.output}>
          <RichText text={run.output} />
        </Section>
      ) : (
        <p className="muted">Select a task to read its answer and the prompt that it was sent.</p>
      )}
      <Board />
      <SaveFinalGraph />
      {having("skipped").length > 0 && (
        <Section title="Skipped">
          {having("skipped")
            .slice(0, MOST_LISTED)
            .map(({ id, reason }) => (
              <p key={id}>
                <TaskLink id={id} /> <span className="muted">{reason}</span>
              </p>
            ))}
          <More count={having("skipped").length} />
        </Section>
      )}
    </div>
  );
}
