import "../editor/versions/versions.css";
import { ArrowLeft, Check } from "lucide-react";
import { useMemo, useState } from "react";
import { ReadOnlyCanvas } from "../canvas/ReadOnlyCanvas";
import { edit, openOverlay, undo, useEditor } from "../editor/store";
import { Differences } from "../editor/versions/Differences";
import { useEscape } from "../editor/versions/useEscape";
import { diff } from "../graph/diff";
import { merge } from "../graph/merge";
import { Button } from "../ui/Button";
import { formatNumber, plural } from "../ui/format";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { DescribeBox } from "./DescribeBox";
import type { Proposal } from "./describe";

const leave = () => openOverlay(null);

/** Shows what a model would change. The draft is untouched until the changes are accepted. */
export function ReviseGraph() {
  const draft = useEditor((state) => state.document);
  const [base] = useState(draft);
  // Each builds on the one before.
  const [proposals, setProposals] = useState<Proposal[]>([]);
  const [taskId, setTaskId] = useState<string | null>(null);
  const proposal = proposals.at(-1);
  // Another tab may have changed the draft since the model was shown it.
  const proposed = useMemo(
    () => proposal && (draft === base ? proposal.document : merge(base, proposal.document, draft).document),
    [proposal, base, draft],
  );
  const changes = useMemo(() => proposed && diff(draft, proposed), [draft, proposed]);
  useEscape(() => proposal || leave());

  function accept() {
    if (!proposed || !edit("Accept the model's changes", () => proposed, { select: {} })) return;
    leave();
    toast("Accepted the changes.", { action: { label: "Undo", run: undo } });
  }

  return (
    <main className="editor-body">
      <div className="editor-stage">
        <div className="versions-bar row">
          <Button icon={ArrowLeft} onClick={leave}>
            {proposal ? "Discard" : "Back to editing"}
          </Button>
          <span className="grow truncate muted">Nothing changes until you accept it</span>
          {proposals.length > 1 && (
            <Button onClick={() => setProposals(proposals.slice(0, -1))}>Undo the last request</Button>
          )}
          <Button variant="primary" icon={Check} disabled={!changes?.differences.length} onClick={accept}>
            Accept
          </Button>
        </div>
        <ReadOnlyCanvas
          key={proposals.length}
          document={changes?.union ?? draft}
          diff={changes}
          selectedId={taskId}
          onSelect={setTaskId}
        />
      </div>
      <aside className="editor-side versions" aria-label="Describe a change">
        <DescribeBox
          autoFocus
          rows={4}
          document={proposal?.document ?? base}
          onProposal={(next) => setProposals([...proposals, next])}
        />
        {proposal && changes && (
          <>
            <div role="status">
              <p dir="auto">{proposal.summary}</p>
              <p className="muted small">
                {proposal.model} · {plural(proposal.calls, "call")}
                {proposal.tokens !== null && ` · ${formatNumber(proposal.tokens)} tokens`}
              </p>
            </div>
            {[...new Set(proposals.flatMap(({ notes }) => notes))].map((note) => (
              <Notice key={note} tone="warning">
                {note}
              </Notice>
            ))}
            {changes.differences.length ? (
              <Differences
                heading="Proposed changes"
                differences={changes.differences}
                taskId={taskId}
                onShowTask={setTaskId}
              />
            ) : (
              <p className="muted">The model changed nothing.</p>
            )}
          </>
        )}
      </aside>
    </main>
  );
}
