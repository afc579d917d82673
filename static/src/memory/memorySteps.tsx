import { Link } from "wouter";
import { useRun } from "../runs/live/liveRun";
import type { Step } from "../runs/run";
import { formatNumber } from "../ui/format";
import { Notice } from "../ui/Notice";
import { MemoryText, Origin } from "./MemoryText";

interface Recalled {
  id: number;
  run_id: string;
  task_id: string;
  created_at: string;
  label: string;
  text: string;
  keywords: number;
  meaning: number | null;
}

export function RecallStep({ step }: { step: Step }) {
  if (!step.result) return <p className="muted">Searching…</p>;
  const { memories, tokens, note } = step.result as { memories: Recalled[]; tokens: number; note: string };
  return (
    <>
      {note && <Notice tone="warning">{note}</Notice>}
      {memories.map((memory) => (
        <div key={memory.id} className="stack memory">
          <b className="truncate" dir="auto">
            {memory.label}
          </b>
          <MemoryText text={memory.text} />
          <p className="small muted">
            <Origin {...memory} /> · keywords {memory.keywords.toFixed(2)}
            {memory.meaning !== null && ` · meaning ${memory.meaning.toFixed(2)}`}
          </p>
        </div>
      ))}
      <p className="small muted">
        {memories.length
          ? `About ${formatNumber(tokens)} tokens were added to the prompt.`
          : "No earlier run has left anything relevant."}
      </p>
    </>
  );
}

export function RememberStep({ step }: { step: Step }) {
  const { graph_id } = useRun();
  if (!step.result) return null;
  const { stored, merged, note } = step.result as { stored: number; merged: number; note: string };
  return (
    <>
      {note && <Notice tone="warning">{note}</Notice>}
      <p>
        Stored {formatNumber(stored)} in{" "}
        <Link className="link-button" href={`/memory/?graph=${graph_id}`}>
          memory
        </Link>
        {merged > 0 && `, of which ${formatNumber(merged)} merged with a near-duplicate`}.
      </p>
    </>
  );
}
