import { type ComponentType, useEffect, useRef, useState } from "react";
import { api } from "../../api/client";
import { useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import type { Run } from "../../runs/run";
import { CopyButton } from "../../ui/CopyButton";
import { Field, Select } from "../../ui/Field";
import { Fold } from "../../ui/Fold";
import { Loading } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import { type Value, ValueField } from "../inspector/ValueField";
import { useEditor } from "../store";
import { visibleNames } from "./names";

const PAUSE_MS = 250;
const ROLES = { system: "System message", user: "User message" };

function useLastRun() {
  const graphId = useEditor((state) => state.graphId);
  const runs = useGet<{ results: { id: string }[] }>(`runs/?graph=${graphId}`);
  const id = runs.data?.results[0]?.id;
  const run = useGet<Run>(`runs/${id}/`, { enabled: Boolean(id) });
  return { run: run.data, loading: runs.isLoading || run.isLoading };
}

export interface Staging {
  taskId: string;
  inputs: object;
  run?: Run;
}

/** Asks the server about a task of the draft, whenever the typing pauses. */
export function usePreviewed<Reply>(path: string, { taskId, inputs, run }: Staging) {
  const document = useEditor((state) => state.document);
  const [shown, setShown] = useState<{ reply?: Reply; error?: string }>();
  useEffect(() => {
    const stopped = new AbortController();
    async function ask() {
      const visible = new Set(visibleNames(document, { taskId }).map(({ name }) => name));
      const answered = run?.tasks.filter(({ id, status }) => status === "completed" && visible.has(id)) ?? [];
      const body = {
        document,
        task_id: taskId,
        inputs,
        summaries: Object.fromEntries(answered.map(({ id, summary }) => [id, summary])),
      };
      try {
        setShown({ reply: await api.post<Reply>(path, body, { signal: stopped.signal }) });
      } catch (error) {
        if (!stopped.signal.aborted) setShown({ error: (error as Error).message });
      }
    }
    const timer = setTimeout(ask, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stopped.abort();
    };
  }, [path, document, taskId, inputs, run]);

  return shown;
}

/** The server fills in the prompt with the code that runs use, so this is the very text. */
function Messages(staging: Staging) {
  const shown = usePreviewed<Schemas["Preview"]>("documents/preview/", staging);
  const type = useEditor(({ document }) => document.tasks.find(({ id }) => id === staging.taskId)?.type);

  // The preview unfolds at the foot of the panel. Later answers must not move the prompt while it is typed in.
  const revealed = useRef(false);
  function revealOnce(element: HTMLElement | null) {
    if (!revealed.current && !window.document.activeElement?.closest(".template"))
      element?.scrollIntoView({ block: "nearest" });
    revealed.current ||= Boolean(element);
  }

  if (!shown) return <Loading />;
  const error = shown.error ?? shown.reply?.problems[0]?.message;
  if (error || !shown.reply) return <Notice tone="warning">{error}</Notice>;
  // Other types send this text inside messages of their own, or send none.
  const isWhole = (type ?? "SINGLE") === "SINGLE";
  const titles = isWhole ? ROLES : { system: "", user: "Filled in" };
  const messages = shown.reply.messages
    .filter(({ role }) => titles[role])
    .map(({ role, content }) => (
      <section key={role} aria-label={titles[role]}>
        <div className="row small muted">
          <span className="grow">{titles[role]}</span>
          <CopyButton text={content} label={`Copy the ${role} message`} />
        </div>
        <div className="verbatim small" dir="auto">
          {content}
        </div>
      </section>
    ));
  return (
    <div className="stack" ref={revealOnce}>
      {messages}
    </div>
  );
}

export function Preview({ taskId, Shown = Messages }: { taskId: string; Shown?: ComponentType<Staging> }) {
  const variables = useEditor((state) => state.document.variables) ?? [];
  const { run: lastRun, loading } = useLastRun();
  const [source, setSource] = useState("run");
  const [samples, setSamples] = useState<Record<string, Value>>({});
  if (loading) return <Loading />;
  const run = source === "run" ? lastRun : undefined;
  return (
    <>
      <Field label="Fill in from" hint="Text in [brackets] stands for what is not known yet.">
        <Select value={run ? "run" : "samples"} onChange={({ target }) => setSource(target.value)}>
          <option value="run" disabled={!lastRun}>
            The last run{lastRun ? (lastRun.rehearsal ? " (a rehearsal)" : "") : " (there is none yet)"}
          </option>
          <option value="samples">Sample inputs</option>
        </Select>
      </Field>
      {!run && variables.length > 0 && (
        <Fold title="Try other inputs">
          {variables
            .filter(({ type }) => type !== "file")
            .map((variable) => (
              <ValueField
                key={variable.name}
                label={variable.name}
                variable={variable}
                value={
                  Object.hasOwn(samples, variable.name) ? samples[variable.name] : variable.default_value
                }
                onChange={(value) => setSamples({ ...samples, [variable.name]: value })}
              />
            ))}
        </Fold>
      )}
      <Shown taskId={taskId} inputs={run?.inputs ?? samples} run={run} />
    </>
  );
}
