import "./describing.css";
import { Sparkles } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { Link } from "wouter";
import type { Document } from "../graph/document";
import { useProviders } from "../providers/providers";
import { Button } from "../ui/Button";
import { Field, Textarea } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { type Proposal, useDescribing } from "./describe";

interface DescribeBoxProps {
  /** The graph to revise, if there is one. */
  document?: Document;
  rows: number;
  autoFocus?: boolean;
  onProposal(proposal: Proposal): unknown;
}

const NEW = "Three critics read my business plan side by side, then an editor ranks what to fix first.";
const CHANGE = "Add a fact check before the last task, and wait for my approval at the end.";

export function DescribeBox({ document, rows, autoFocus, onProposal }: DescribeBoxProps) {
  const [request, setRequest] = useState("");
  const providers = useProviders().data;
  const { ask, cancel, working, error, progress } = useDescribing(async (proposal) => {
    await onProposal(proposal);
    setRequest("");
  });
  const revising = Boolean(document?.tasks.length);
  const noModel = providers?.length === 0;
  const ready = Boolean(request.trim()) && !working && !noModel;
  const submit = () => ready && ask({ request, document });

  function submitOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    submit();
  }

  const connect = <Link href={noModel ? "/providers/?add" : "/providers/"}>Connect a model</Link>;
  return (
    <div className="describe-box stack">
      <Field label="Describe what you want">
        <Textarea
          dir="auto"
          rows={rows}
          autoFocus={autoFocus}
          readOnly={working}
          placeholder={revising ? CHANGE : NEW}
          value={request}
          onChange={({ target }) => setRequest(target.value)}
          onKeyDown={submitOnEnter}
        />
      </Field>
      <div className="row">
        <span className="grow muted small">
          {noModel && <>{connect} to have it design the graph.</>}
          {working && progress}
        </span>
        {working && <Button onClick={cancel}>Cancel</Button>}
        <Button icon={Sparkles} busy={working} disabled={!ready} onClick={submit}>
          {revising ? "Propose changes" : "Design the graph"}
        </Button>
      </div>
      {error && (
        <Notice tone="danger">
          {error.message} {error.code === "no_provider" && connect}
        </Notice>
      )}
    </div>
  );
}
