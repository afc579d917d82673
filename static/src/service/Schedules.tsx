import { CalendarClock, Pause, Pencil, Play, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import { refresh, useGet } from "../api/queries";
import { Button, IconButton } from "../ui/Button";
import { EmptyState } from "../ui/EmptyState";
import { Loaded } from "../ui/Loading";
import { Notice } from "../ui/Notice";
import { StatusBadge } from "../ui/StatusBadge";
import { TimeAgo } from "../ui/TimeAgo";
import { toast, toastError } from "../ui/toasts";
import { ScheduleDialog } from "./ScheduleDialog";
import { inZone, type Schedule, type Service, schedulesPath } from "./service";

const REFRESH_MS = 5000;

function ScheduleRow({ path, schedule, onEdit }: { path: string; schedule: Schedule; onEdit?: () => void }) {
  const {
    id,
    cron,
    time_zone,
    inputs,
    enabled,
    overlap,
    next_at: next,
    last_at: last,
    last_run: run,
  } = schedule;
  const settings = { cron, time_zone, inputs, enabled, overlap };
  const done = (change: Promise<unknown>) => change.then(() => refresh(path), toastError);
  async function remove() {
    await api.delete(`${path}${id}/`);
    toast("Deleted the schedule.", { action: { label: "Undo", run: () => done(api.post(path, settings)) } });
  }
  return (
    <li className="stack">
      <div className="row">
        <div className="grow">
          <h3>
            {schedule.in_words} <span className="muted">({time_zone})</span>
          </h3>
          <p className="small muted">
            {next ? `Next: ${inZone(next, time_zone)}` : "Switched off"} · runs as{" "}
            {schedule.runs_as ?? "nobody"}
          </p>
        </div>
        {run && (
          <Link href={`/runs/${run.id}/`} className="row small" title={run.reason}>
            Last run <StatusBadge status={run.status} />
          </Link>
        )}
        {onEdit && (
          <>
            <IconButton
              icon={enabled ? Pause : Play}
              label={enabled ? "Switch off" : "Switch on"}
              onClick={() => done(api.put(`${path}${id}/`, { ...settings, enabled: !enabled }))}
            />
            <IconButton icon={Pencil} label="Edit the schedule" onClick={onEdit} />
            <IconButton icon={Trash2} label="Delete the schedule" onClick={() => done(remove())} />
          </>
        )}
      </div>
      {schedule.skipped && last && (
        <Notice tone="warning">
          It started no run <TimeAgo time={last} />. {schedule.skipped}
        </Notice>
      )}
    </li>
  );
}

export function Schedules({
  graphId,
  service,
  mayEdit,
}: {
  graphId: string;
  service: Service;
  mayEdit: boolean;
}) {
  const path = schedulesPath(graphId);
  const [editing, setEditing] = useState<Schedule | "new">();
  const query = useGet<Schedule[]>(path, { refetchInterval: REFRESH_MS });
  const add = mayEdit && (
    <Button icon={Plus} onClick={() => setEditing("new")}>
      Add a schedule
    </Button>
  );
  return (
    <>
      <Loaded query={query}>
        {(schedules) =>
          schedules.length ? (
            <div className="stack">
              <ul className="plain-list schedules">
                {schedules.map((each) => (
                  <ScheduleRow
                    key={each.id}
                    path={path}
                    schedule={each}
                    onEdit={mayEdit ? () => setEditing(each) : undefined}
                  />
                ))}
              </ul>
              <div className="row">{add}</div>
            </div>
          ) : (
            <EmptyState icon={CalendarClock} title="No schedules" actions={add}>
              A schedule runs the published version at set times, for as long as the server is running.
            </EmptyState>
          )
        }
      </Loaded>
      {editing && (
        <ScheduleDialog
          path={path}
          schedule={editing === "new" ? undefined : editing}
          variables={service.variables}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
