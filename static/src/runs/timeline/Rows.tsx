import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { formatNumber } from "../../ui/format";
import { useRunGraph } from "../page/runGraph";
import { StepBars, TaskBars, type TimedStep } from "./Bars";
import type { Span } from "./spans";
import type { Schedule } from "./useSchedule";

const ROW_HEIGHT = 24;

type Steps = Schemas["TaskTimeline"];
type Row = { key: string; span?: Span; step?: TimedStep; note?: string };

const stepsOrWhyNot = (queries: UseQueryResult<Steps>[]) =>
  queries.map(({ data, error }) => data ?? error?.message ?? "Loading…");

function rowsInside(id: string, found: Steps | string): Row[] {
  const key = JSON.stringify([id]);
  if (typeof found === "string") return [{ key, note: found }];
  const rows = found.steps.map((step) => ({ key: JSON.stringify([id, step.key, step.attempt]), step }));
  const more = found.count - rows.length;
  if (more) return [...rows, { key, note: `${formatNumber(more)} more steps are in the task's panel.` }];
  return rows.length ? rows : [{ key, note: "It has made no call." }];
}

export const Rows = memo(function Rows({
  schedule,
  criticalOnly,
}: {
  schedule: Schedule;
  criticalOnly: boolean;
}) {
  const { byStart, path, refetchInterval } = schedule;
  const [opened, setOpened] = useState<string[]>([]);
  const steps = useQueries({
    queries: opened.map((id) => {
      const address = `${path}task/?${new URLSearchParams({ id })}`;
      return { queryKey: [address], queryFn: () => api.get<Steps>(address), refetchInterval };
    }),
    combine: stepsOrWhyNot,
  });
  const rows = useMemo(() => {
    const inside = new Map(opened.map((id, place) => [id, rowsInside(id, steps[place] ?? "")]));
    return byStart
      .filter(({ isCritical }) => isCritical || !criticalOnly)
      .flatMap((span): Row[] => [{ key: `task ${span.task.id}`, span }, ...(inside.get(span.task.id) ?? [])]);
  }, [byStart, criticalOnly, opened, steps]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  });
  const { selectedId } = useRunGraph();
  const reveal = useEffectEvent((id: string | null) => {
    const isOwn = ({ span, step }: Row) => (span?.task.id ?? step?.task_id) === id;
    const place = rows.findIndex(isOwn);
    if (place >= 0 && !list.getVirtualItems().some(({ index }) => isOwn(rows[index] as Row)))
      list.scrollToIndex(place);
  });
  useEffect(() => reveal(selectedId), [selectedId]);
  const toggle = (id: string) =>
    setOpened(opened.includes(id) ? opened.filter((other) => other !== id) : [...opened, id]);
  return (
    <div ref={scroller} className="timeline-rows">
      <div style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const { key, span, step, note } = rows[index] as Row;
          return (
            <div key={key} style={{ top: start, height: ROW_HEIGHT }}>
              {span && (
                <TaskBars
                  span={span}
                  schedule={schedule}
                  isOpen={opened.includes(span.task.id)}
                  onToggle={() => toggle(span.task.id)}
                />
              )}
              {step && <StepBars step={step} schedule={schedule} />}
              {note && <p className="timeline-note muted">{note}</p>}
            </div>
          );
        })}
      </div>
    </div>
  );
});
