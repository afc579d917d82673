import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { CopyAsCurl } from "../../steering/CopyAsCurl";
import { Fold } from "../../ui/Fold";
import { Loaded } from "../../ui/Loading";
import { Markdown } from "../../ui/Markdown";
import { Notice } from "../../ui/Notice";
import { RichText } from "../../ui/Value";
import { useRunState } from "../live/liveRun";
import { stepName } from "../live/state";
import type { Step } from "../run";
import { Facts, Section } from "./parts";
import { useStepDetail } from "./stepDetail";

/** Each redraw parses the whole text, so redraws grow rarer as it grows longer. */
const CHARACTERS_PER_MILLISECOND_OF_REST = 30;
const NEAR_END_PIXELS = 80;

interface ModelResult {
  text?: string;
  reasoning?: string;
  notes?: string[];
  tool_calls?: { name: string }[];
}

/** With `follow`, the panel scrolls along with the text, which suits one stream but not several. */
export function StreamedText({ step, follow }: { step: Step; follow?: boolean }) {
  const text = useRunState(({ liveText }) => liveText.get(stepName(step)) ?? "");
  const [shown, setShown] = useState({ text, at: 0 });
  useEffect(() => {
    if (text === shown.text) return;
    const rest = shown.at + text.length / CHARACTERS_PER_MILLISECOND_OF_REST - performance.now();
    const timer = setTimeout(() => setShown({ text, at: performance.now() }), rest);
    return () => clearTimeout(timer);
  }, [text, shown]);

  // Follows the end of the text, unless the reader has scrolled away from it.
  const box = useRef<HTMLDivElement>(null);
  const lastHeight = useRef(0);
  useLayoutEffect(() => {
    const scroller = box.current?.closest(".tab-panel");
    if (!follow || !scroller || !shown.text) return;
    const wasAtEnd = lastHeight.current - scroller.scrollTop - scroller.clientHeight < NEAR_END_PIXELS;
    lastHeight.current = scroller.scrollHeight;
    if (wasAtEnd) scroller.scrollTop = scroller.scrollHeight;
  }, [shown, follow]);

  return (
    <div ref={box} className="streaming" aria-busy>
      {shown.text ? <Markdown text={shown.text} /> : <p className="muted">Waiting for the model…</p>}
    </div>
  );
}

interface ModelAnswerProps {
  step: Step;
  /** What the task made of the answer, such as checked JSON. */
  final?: string;
  follow?: boolean;
}

export function ModelAnswer({ step, final, follow }: ModelAnswerProps) {
  const { text: said, reasoning, notes = [], tool_calls }: ModelResult = step.result ?? {};
  const text = final || said;
  const isUnfinished = !final && text && step.status !== "completed";
  return (
    <Section title={isUnfinished ? "Unfinished answer" : "Answer"} copy={text}>
      {notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
      {reasoning && (
        <Fold title="Reasoning">
          <Markdown text={reasoning} />
        </Fold>
      )}
      {step.status === "running" && <StreamedText key={step.id} step={step} follow={follow} />}
      {step.status !== "running" && text && <RichText text={text} />}
      {tool_calls && <p className="muted">It called {tool_calls.map(({ name }) => name).join(", ")}.</p>}
      {step.status !== "running" && !text && !tool_calls && <p className="muted">No text came back.</p>}
    </Section>
  );
}

const ROLES = new Map([
  ["system", "System prompt"],
  ["user", "Prompt"],
  ["assistant", "Earlier answer"],
  ["tool", "Tool result"],
]);

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

/** Exactly what a model call was sent. */
export function ModelPrompt({ step }: { step: Step }) {
  return (
    <Loaded query={useStepDetail(step)}>
      {({ messages, request }) => (
        <>
          <CopyAsCurl request={request} messages={messages} />
          {messages.map(({ role, content, ...rest }, place) => {
            const text = rest.tool_calls
              ? `${content ?? ""}\n${asText(rest.tool_calls)}`.trim()
              : asText(content ?? rest);
            return (
              <Section key={place} title={ROLES.get(String(role)) ?? String(role)} copy={text}>
                <pre className="verbatim">{text}</pre>
              </Section>
            );
          })}
          <Section title="Settings">
            <Facts facts={Object.entries(request).map(([name, value]) => [name, asText(value)])} />
          </Section>
        </>
      )}
    </Loaded>
  );
}

/** What the model was told of the answer that it had to mend. */
export function RepairRequest({ step }: { step: Step }) {
  const told = useStepDetail(step).data?.messages.at(-1)?.content;
  // Once a conversation has been condensed, its last message is the notes instead.
  return typeof told === "string" && told.startsWith("That reply") && <Notice tone="warning">{told}</Notice>;
}

export function ModelStep({ step }: { step: Step }) {
  return (
    <>
      {(step.status !== "failed" || Boolean(step.result?.text || step.result?.reasoning)) && (
        <ModelAnswer step={step} />
      )}
      <Fold title="What was sent">
        <ModelPrompt step={step} />
      </Fold>
    </>
  );
}
