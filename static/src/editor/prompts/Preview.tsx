import { useEffect, useRef, useState } from "react";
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

/** The server fills in the prompt with the code that runs use, so this is the very text. */
function Messages({ taskId, inputs, run }: { taskId: string; inputs: object; run?: Run }) {
  const document = useEditor((state) => state.document);
  const [shown, setShown] = useState<{ messages: Schemas["Preview"]["messages"]; error?: string }>();

  // The preview unfolds at the foot of the panel. Later answers must not move the prompt while it is typed in.
  const revealed = useRef(false);
  function revealOnce(element: HTMLElement | null) {
    if (!revealed.current && !window.document.activeElement?.closest(".template"))
      element?.scrollIntoView({ block: "nearest" });
    revealed.current ||= Boolean(element);
  }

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
        const { messages, problems } = await api.post<Schemas["Preview"]>("documents/preview/", body, {
          signal: stopped.signal,
        });
        setShown({ messages, error: problems[0]?.message });
      } catch (error) {
        if (!stopped.signal.aborted) setShown({ messages: [], error: (error as Error).message });
      }
    }
    const timer = setTimeout(ask, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stopped.abort();
    };
  }, [document, taskId, inputs, run]);

  if (!shown) return <Loading />;
  if (shown.error) return <Notice tone="warning">{shown.error}</Notice>;
  // Other types send this text inside messages of their own, or send none.
  const isWhole = (document.tasks.find(({ id }) => id === taskId)?.type ?? "SINGLE") === "SINGLE";
  const titles = isWhole ? ROLES : { system: "", user: "Filled in" };
  const messages = shown.messages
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

export function Preview({ taskId }: { taskId: string }) {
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
      <Messages taskId={taskId} inputs={run?.inputs ?? samples} run={run} />
    </>
  );
}
