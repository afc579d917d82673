import { SearchX } from "lucide-react";
import { useEffect, useLayoutEffect, useMemo, useState } from "react";
import { Link, useParams } from "wouter";
import { useGet } from "../../api/queries";
import { Page } from "../../app/Page";
import { ReadOnlyCanvas } from "../../canvas/ReadOnlyCanvas";
import type { TaskStates } from "../../canvas/taskStates";
import type { Document } from "../../graph/document";
import { RunFiles } from "../../tools/RunFiles";
import { EmptyState } from "../../ui/EmptyState";
import { Loaded, Loading } from "../../ui/Loading";
import { LiveRun, LiveRunContext, useLiveRun, useRunState } from "../live/liveRun";
import { RunPanel } from "../panel/RunPanel";
import { TaskPanel } from "../panel/TaskPanel";
import { type Run, runPath } from "../run";
import { TimelineDock } from "../timeline/TimelineDock";
import { useWoundBack } from "../timeline/windingBack";
import { cardState } from "./drawing";
import { KeepInView } from "./KeepInView";
import { RunBar } from "./RunBar";
import { RunNotices } from "./RunNotices";
import { RunGraphProvider, useRunGraph, useWaitWording } from "./runGraph";
import "./run.css";

function RunCanvas() {
  const { store } = useLiveRun();
  const { document, definitions, selectedId, select } = useRunGraph();
  const waitWording = useWaitWording();
  const present = useMemo<TaskStates>(
    () => ({
      get: (id) =>
        cardState(store.getState().tasks.get(id), definitions.get(id), waitWording(id, store.getState())),
      subscribe: (listener) =>
        store.subscribe(
          (now, before) => (now.tasks !== before.tasks || now.run !== before.run) && listener(),
        ),
    }),
    [store, definitions, waitWording],
  );
  const states = useWoundBack(present);
  const selected = useRunState(({ tasks }) => (selectedId === null ? undefined : tasks.get(selectedId)));
  const path = useMemo(
    () => (selected?.status === "blocked" ? [...selected.blocked_by, selected.id] : undefined),
    [selected],
  );
  return (
    <ReadOnlyCanvas document={document} states={states} selectedId={selectedId} onSelect={select} path={path}>
      <KeepInView document={document} selectedId={selectedId} />
    </ReadOnlyCanvas>
  );
}

function RunLayout() {
  const live = useLiveRun();
  const { selectedId } = useRunGraph();
  useLayoutEffect(() => live.watch(selectedId), [live, selectedId]);
  return (
    <div className="run-page">
      <RunBar />
      <main className="run-body">
        <div className="run-stage">
          <RunNotices />
          <div className="run-canvas">
            <RunCanvas />
          </div>
          <TimelineDock />
        </div>
        {/* Hidden rather than removed, so that its tab and search are still there on the way back. */}
        <section className="run-panel" aria-label="Run" hidden={selectedId !== null}>
          <RunPanel />
        </section>
        {selectedId !== null && <TaskPanel key={selectedId} id={selectedId} />}
      </main>
    </div>
  );
}

function FollowedRun({ snapshot, document }: { snapshot: Run; document: Document }) {
  const [live] = useState(() => new LiveRun(snapshot));
  useEffect(() => live.follow(), [live]);
  return (
    <LiveRunContext value={live}>
      <RunGraphProvider document={document}>
        <RunFiles>
          <RunLayout />
        </RunFiles>
      </RunGraphProvider>
    </LiveRunContext>
  );
}

export default function RunPage() {
  const { id } = useParams<{ id: string }>();
  const once = { staleTime: Infinity, gcTime: 0 };
  const run = useGet<Run>(runPath(id), once);
  const document = useGet<Document>(`runs/${id}/document/`, once);
  if (run.data && document.data) return <FollowedRun snapshot={run.data} document={document.data} />;
  if (!run.error && !document.error) return <Loading />;
  const history = (
    <Link href="/runs/" className="button">
      See all runs
    </Link>
  );
  return (
    <Page title="Run">
      {run.error?.status === 404 ? (
        <EmptyState icon={SearchX} title="There is no such run" actions={history}>
          It may have been deleted, or belong to someone else.
        </EmptyState>
      ) : (
        <Loaded<unknown> query={run.error ? run : document}>{() => null}</Loaded>
      )}
    </Page>
  );
}
