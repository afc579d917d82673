import { useVirtualizer } from "@tanstack/react-virtual";
import { type CSSProperties, useRef, useState } from "react";
import { OriginTag } from "../../canvas/OriginTag";
import { SearchInput } from "../../ui/Field";
import { StatusBadge } from "../../ui/StatusBadge";
import { Elapsed } from "../facts";
import { useRunState } from "../live/liveRun";
import { cardState } from "../page/drawing";
import { useRunGraph, useWaitWording } from "../page/runGraph";
import type { RunTask } from "../run";

const ROW_HEIGHT = 34;

export function TaskRow({ task, note, style }: { task: RunTask; note?: string; style?: CSSProperties }) {
  const { titleById, select } = useRunGraph();
  const waitWording = useWaitWording();
  const wait = useRunState((state) => waitWording(task.id, state));
  return (
    <button
      type="button"
      className="task-row row"
      style={{ height: ROW_HEIGHT, ...style }}
      onClick={() => select(task.id)}
    >
      <span className="grow truncate">{titleById(task.id)}</span>
      <span className="muted small truncate">
        {note || cardState(task)?.progress || wait || (task.started_at && <Elapsed of={task} />)}
      </span>
      <OriginTag reused={task.reused} by_hand={task.by_hand} />
      <StatusBadge status={task.status} />
    </button>
  );
}

export function TaskList() {
  const { titleById } = useRunGraph();
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  const all = [...useRunState((state) => state.tasks).values()];
  const tasks = wanted
    ? all.filter(({ id, status }) => `${id} ${titleById(id)} ${status}`.toLowerCase().includes(wanted))
    : all;
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: tasks.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  return (
    <div className="task-list">
      <SearchInput
        label="Find by name or status"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      {!tasks.length && <p className="muted">No task matches.</p>}
      <div ref={scroller} className="task-list-scroller">
        <div style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const task = tasks[index] as RunTask;
            return <TaskRow key={task.id} task={task} style={{ top: start }} />;
          })}
        </div>
      </div>
    </div>
  );
}
