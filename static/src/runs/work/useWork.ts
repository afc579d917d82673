import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api } from "../../api/client";
import { useLiveRun, useRunState } from "../live/liveRun";
import type { TaskDetail } from "../run";
import type { Paging } from "./place";

export const ITEMS_PER_PAGE = 50;
/** A large map changes all the time. Resting in step with each fetch leaves the server to the run. */
const REST_PER_FETCH = 3;

/** A map's items come a page at a time, and all other parts whole. */
async function fetchWork(path: string, { offset, status }: Paging, signal: AbortSignal) {
  const get = (paging: Record<string, string>) =>
    api.get<TaskDetail>(`${path}&${new URLSearchParams(paging)}`, { signal });
  const work = await get({ offset: `${offset}`, limit: `${ITEMS_PER_PAGE}`, status });
  let page = work.parts;
  while (page.length && !offset && page[0]?.kind !== "item" && work.parts.length < work.part_count) {
    page = (await get({ offset: `${work.parts.length}` })).parts;
    work.parts = [...work.parts, ...page];
  }
  return work;
}

/** The watched task, or a part of it, fetched again as it changes. One fetch ends before the next starts. */
export function useWork(id: string, part: string, paging: Paging) {
  const { store } = useLiveRun();
  const path = `runs/${store.getState().run.id}/task/?${new URLSearchParams({ id, part, joined: "false" })}`;
  const last = useRef({ revision: -1, restUntil: 0 });
  const query = useQuery({
    queryKey: [path, paging],
    async queryFn({ signal }) {
      const started = performance.now();
      last.current.revision = store.getState().watchedRevision;
      const work = await fetchWork(path, paging, signal);
      const took = performance.now() - started;
      last.current.restUntil = performance.now() + Math.min(REST_PER_FETCH * took, 1500);
      return work;
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { isFetching, refetch } = query;
  const isBehind = useRunState(({ watchedRevision }) => watchedRevision !== last.current.revision);
  const settledAt = Math.max(query.dataUpdatedAt, query.errorUpdatedAt);
  useEffect(() => {
    if (!isBehind || isFetching || !settledAt) return;
    const timer = setTimeout(refetch, last.current.restUntil - performance.now());
    return () => clearTimeout(timer);
  }, [isBehind, isFetching, settledAt, refetch]);
  return query;
}
