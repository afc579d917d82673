import { useLocation } from "wouter";
import { createGraph } from "../home/graphs";
import { editorPath } from "../runs/run";
import { toast } from "../ui/toasts";
import { DescribeBox } from "./DescribeBox";
import type { Proposal } from "./describe";

export function DescribeNewGraph() {
  const [, navigate] = useLocation();
  async function open({ document, summary, notes }: Proposal) {
    navigate(editorPath((await createGraph(document)).id));
    const message = [summary, ...notes].join(" ").trim();
    if (message) toast(message, { lasting: true });
  }
  return <DescribeBox rows={2} onProposal={open} />;
}
