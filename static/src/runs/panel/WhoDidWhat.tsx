import { useEffect } from "react";
import { refresh, useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { formatDate } from "../../ui/format";
import { useRun, useRunState } from "../live/liveRun";
import { Section, TaskLink } from "./parts";

const REFRESH_MILLISECONDS = 3000;

export function WhoDidWhat() {
  const { id, status, request, finished_at, last_event } = useRun();
  const path = `runs/${id}/actions/`;
  const tasks = useRunState((state) => state.tasks);
  // An answer need not change a running run's status, so a run that has not ended is asked again.
  const { data = [] } = useGet<Schemas["RunAction"][]>(path, {
    refetchInterval: !finished_at && REFRESH_MILLISECONDS,
  });
  const settledAt = finished_at && last_event;
  useEffect(() => void refresh(path), [path, status, request, settledAt]);
  return (
    <Section title="Who did what">
      <ol className="plain-list">
        {data.map(({ person, deed, task_id, note, at }) => (
          <li key={at} className="row">
            <span className="grow">
              <b>{person}</b> {deed} {tasks.has(task_id) ? <TaskLink id={task_id} /> : task_id || "the run"}
              {note && ` (${note})`}
            </span>
            <span className="muted small">{formatDate(at)}</span>
          </li>
        ))}
      </ol>
    </Section>
  );
}
