import { useEffect, useMemo, useState } from "react";
import { refresh, useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { useLiveRun, useRunState } from "../live/liveRun";
import { useRunGraph } from "../page/runGraph";
import { isActive } from "../run";
import { clockOf, planOf, spansOf } from "./spans";
import type { Holdup } from "./windingBack";

const REDRAW_MILLISECONDS = 250;
const REFETCH_MILLISECONDS = 1000;
const NOTHING_YET: Schemas["Timeline"] = { holdups: [], last_active: {} };

export type Schedule = ReturnType<typeof useSchedule>;

/** A run's bars. They follow a clock and not the events, of which a large run sends hundreds a second. */
export function useSchedule() {
  const { store } = useLiveRun();
  const { definitions } = useRunGraph();
  const status = useRunState(({ run }) => run.status);
  const path = useRunState(({ run }) => `runs/${run.id}/timeline/`);
  const [sample, setSample] = useState(() => ({ ...store.getState(), now: new Date() }));
  const isGoing = isActive({ status }) || status === "waiting";
  useEffect(() => {
    const take = () => setSample({ ...store.getState(), now: new Date() });
    take();
    void refresh(path);
    if (!isGoing) return store.subscribe(take);
    const timer = setInterval(take, REDRAW_MILLISECONDS);
    return () => clearInterval(timer);
  }, [store, path, isGoing, status]);

  const refetchInterval = isActive({ status }) && REFETCH_MILLISECONDS;
  const { data: details = NOTHING_YET, error } = useGet<Schemas["Timeline"]>(path, { refetchInterval });
  const plan = useMemo(() => planOf(definitions), [definitions]);
  const drawn = useMemo(() => {
    const { run, tasks, now } = sample;
    const clock = clockOf(run);
    const present = isGoing && run.started_at ? clock(now.toISOString().replace("Z", "000Z")) : undefined;
    const { spans, total } = spansOf(plan, tasks, run, details.last_active, present);
    const holdups = new Map<string, Holdup[]>();
    for (const { task_id, kind, status, started_at, finished_at } of details.holdups) {
      const start = clock(started_at) ?? 0;
      // A call that a crash cut off never ended.
      const end = clock(finished_at) ?? (status === "waiting" ? undefined : start);
      if (!holdups.has(task_id)) holdups.set(task_id, []);
      holdups.get(task_id)?.push({ isQuestion: kind === "question", start, end });
    }
    const byStart = [...spans.values()].sort((a, b) => (a.start ?? total + 1) - (b.start ?? total + 1));
    return { spans, byStart, total, holdups, clock, present };
  }, [sample, plan, details, isGoing]);
  return useMemo(
    () => ({ ...drawn, path, refetchInterval, error }) as const,
    [drawn, path, refetchInterval, error],
  );
}
