import { useMemo } from "react";
import { formatNumber, plural } from "../../ui/format";
import { Markdown } from "../../ui/Markdown";
import { Notice } from "../../ui/Notice";
import { STATUSES } from "../../ui/StatusBadge";
import { describeRunUsage, Elapsed } from "../facts";
import { useRun, useRunState } from "../live/liveRun";
import type { RunTask } from "../run";
import { BlockedChain, farthestBlocked } from "./explanations";
import { Facts, Section } from "./parts";
import { TaskRow } from "./TaskList";

const MOST_LISTED = 8;
const BAR_ORDER = [
  "completed",
  "skipped",
  "failed",
  "blocked",
  "cancelled",
  "waiting",
  "running",
  "pending",
] as const;

type Groups = Map<RunTask["status"], RunTask[]>;

function Progress({ groups, total }: { groups: Groups; total: number }) {
  const counts = BAR_ORDER.map((status) => ({ status, count: groups.get(status)?.length ?? 0 })).filter(
    ({ count }) => count,
  );
  return (
    <Section
      title={`${formatNumber(groups.get("completed")?.length ?? 0)} of ${plural(total, "task")} completed`}
    >
      <div className="progress-bar" aria-hidden>
        {counts.map(({ status, count }) => (
          <span key={status} data-status={status} style={{ flexGrow: count }} />
        ))}
      </div>
      {groups.get("completed")?.length !== total && (
        <ul className="progress-key row wrap plain-list small">
          {counts.map(({ status, count }) => (
            <li key={status} data-status={status}>
              {formatNumber(count)} {STATUSES[status].label.toLowerCase()}
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

function Failure({ task, blocked }: { task: RunTask; blocked: RunTask[] }) {
  const victims = blocked.filter(({ blocked_by }) => blocked_by[0] === task.id);
  const farthest = farthestBlocked(victims) ?? task;
  return (
    <div className="failure stack">
      <BlockedChain task={farthest} />
      <p className="failure-cause small">{task.error}</p>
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
      {run.rehearsal && (
        <Notice>This is a rehearsal. A stand-in writes the answers, and nothing is spent.</Notice>
      )}
      <Progress groups={groups} total={tasks.size} />
      <Facts
        facts={[
          ["Time", <Elapsed key="time" of={run} />],
          ["Tokens", describeRunUsage(run)],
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
          <Markdown text={run.output} />
        </Section>
      ) : (
        <p className="muted">Select a task to read its answer and the prompt that it was sent.</p>
      )}
    </div>
  );
}
