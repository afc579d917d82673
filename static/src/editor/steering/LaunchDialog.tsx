import { keepPreviousData } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useGet } from "../../api/queries";
import { type Task, titleOf } from "../../graph/document";
import { RunDialog } from "../../runs/RunDialog";
import { type Departure, type Run, runPath } from "../../runs/run";
import { someNames } from "../../steering/names";
import { Checkbox } from "../../ui/Field";
import { Notice } from "../../ui/Notice";
import { autosave } from "../saving/session";
import { showTask, useEditor } from "../store";
import type { Way } from "./commands";
import { useStaleness } from "./forecast";
import { GivenResults } from "./GivenResults";
import { RunPicker } from "./pastRuns";
import { loadPins, pinsSaved, usePins } from "./pins";
import { ReusePreview } from "./ReusePreview";

interface Wording {
  title(task: string): string;
  description: string;
  /** For choosing no earlier run, where the way needs none. */
  none?: string;
}

const AFRESH = "No run: start afresh";
const WORDINGS: Record<Exclude<Way, "plain">, Wording> = {
  changes: { title: () => "Run changes", description: "Only requests that differ are paid for." },
  from: { title: (task) => `Run from ${task}`, description: "It runs anew, with all that follows it." },
  upTo: {
    title: (task) => `Run up to ${task}`,
    description: "The run pauses after it. You can go on from there.",
    none: AFRESH,
  },
  step: {
    title: () => "Step through the graph",
    description: "The run pauses after its first task. Take further steps on its page.",
    none: AFRESH,
  },
  alone: {
    title: (task) => `Run ${task} alone`,
    description: "No other task runs.",
    none: "No run: only what I type",
  },
};

interface LaunchProps {
  way: Way;
  task?: Task;
  onClose(): void;
}

function firstSource(way: Way) {
  const { sourceId = "", rehearsal } = useStaleness.getState();
  // Building on a rehearsal makes this one too, which should be a choice wherever there is one.
  return way === "plain" || (rehearsal && WORDINGS[way].none) ? "" : sourceId;
}

/** The Run dialog, with what the editor adds: pins, and ways to run less than everything. */
export function LaunchDialog(props: LaunchProps) {
  // Opened before the last run is known, it would offer to pay for everything again.
  const isKnown = useStaleness((state) => state.isKnown);
  return props.way === "plain" || isKnown ? <Launch {...props} /> : null;
}

function Launch({ way, task, onClose }: LaunchProps) {
  const [{ graphId, document }] = useState(useEditor.getState);
  const [sourceId, setSourceId] = useState(() => firstSource(way));
  const [typed, setTyped] = useState(new Map<string, string>());
  const [withPins, setWithPins] = useState(true);
  const { pins } = usePins();
  useEffect(() => void loadPins().catch(() => {}), []); // Another tab may have changed them.
  const source = useGet<Run>(runPath(sourceId), {
    enabled: Boolean(sourceId),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
  const [hasOpened, setOpened] = useState(false);
  if (!hasOpened) {
    if (!source.isLoading) setOpened(true); // Its inputs fill the form, so they come before any typing.
    return null;
  }

  const { id = "" } = task ?? {};
  const runsItself = way === "from" || way === "alone";
  const pinned = document.tasks.filter((each) => pins.has(each.id) && !(runsItself && each.id === id));
  const use_pins = withPins && pinned.length > 0;
  const reuse = sourceId || undefined;
  const departures: Record<Way, Departure> = {
    plain: {},
    changes: { reuse },
    from: { reuse, from_task: id },
    upTo: { reuse, up_to: id },
    step: { reuse, step: "task" },
    alone: { alone: { task: id, run: reuse, results: Object.fromEntries(typed) } },
  };
  const wording = way === "plain" ? undefined : WORDINGS[way];
  const isOfRehearsal = reuse && source.data?.rehearsal;
  const breakpoints =
    way === "alone" || way === "step" ? [] : document.tasks.filter((each) => each.breakpoint);

  return (
    <RunDialog
      graphId={graphId}
      document={document}
      inputs={source.data?.inputs}
      title={wording?.title(task ? titleOf(task) : "")}
      description={wording?.description}
      departure={{ ...departures[way], use_pins }}
      only={isOfRehearsal ? "rehearsal" : reuse && way !== "alone" ? "real" : undefined}
      save={() => autosave.flush().then(pinsSaved)}
      onShowTask={showTask}
      onClose={onClose}
    >
      {(inputs) => (
        <>
          {wording && (
            <RunPicker
              graphId={graphId}
              label={way === "alone" ? "Take results and files from" : "Reuse the run"}
              none={wording.none}
              value={sourceId}
              onChange={setSourceId}
            />
          )}
          {pinned.length > 0 && (
            <Notice tone="warning">
              <Checkbox
                label={`Use the pinned results of ${someNames(pinned.map(titleOf))}`}
                checked={withPins}
                onChange={({ target }) => setWithPins(target.checked)}
              />
            </Notice>
          )}
          {way === "alone" && task && (
            <GivenResults
              document={document}
              task={task}
              runId={sourceId}
              texts={new Map([...(use_pins ? pins : []), ...typed])}
              onChange={(ancestor, text) => setTyped(new Map(typed).set(ancestor, text))}
            />
          )}
          {way !== "alone" && reuse && (
            <ReusePreview
              {...{ graphId, document, reuse, inputs, use_pins }}
              from_task={departures[way].from_task}
              up_to={departures[way].up_to}
            />
          )}
          {breakpoints.length > 0 && (
            <Notice>It will pause before {someNames(breakpoints.map(titleOf))}.</Notice>
          )}
        </>
      )}
    </RunDialog>
  );
}
