import { useMutation } from "@tanstack/react-query";
import { Drama, Plug } from "lucide-react";
import { Link, useLocation } from "wouter";
import type { Document } from "../graph/document";
import { startRun } from "../runs/run";
import { Button } from "../ui/Button";
import { toastError } from "../ui/toasts";
import { createGraph, useExamples } from "./graphs";

const needsNoInput = ({ variables = [] }: Document) =>
  variables.every(({ required, default_value }) => !required || default_value != null);

/** The first screen of an installation that has no provider. */
export function Welcome() {
  const [, navigate] = useLocation();
  const example = useExamples().data?.find(({ document }) => needsNoInput(document));
  const rehearse = useMutation({
    async mutationFn(document: Document) {
      const graph = await createGraph(document);
      return startRun(graph.id, { inputs: {}, rehearsal: true });
    },
    onSuccess: (run) => navigate(`/runs/${run.id}/`),
    onError: toastError,
  });
  return (
    <section className="welcome row wrap">
      <div className="welcome-text">
        <h2>Watch a team of agents at work</h2>
        <p>
          Rehearse an example on a stand-in model, with no key and no cost. Connect a model when you want real
          answers.
        </p>
      </div>
      <div className="row wrap">
        <Button
          variant="primary"
          icon={Drama}
          disabled={!example}
          busy={rehearse.isPending}
          onClick={() => example && rehearse.mutate(example.document)}
        >
          Rehearse an example
        </Button>
        <Link href="/providers/?add" className="button">
          <Plug size={15} aria-hidden />
          Connect a model
        </Link>
      </div>
    </section>
  );
}
