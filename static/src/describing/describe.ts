import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { ApiError, postForLines } from "../api/client";
import type { Schemas } from "../api/types";
import type { Document } from "../graph/document";

export type Proposal = Schemas["Proposal"];

interface Description {
  request: string;
  document?: Document;
}

/** Asks the model for a graph. Cancelling, or leaving the page, stops it at once. */
export function useDescribing(onProposal: (proposal: Proposal) => unknown) {
  const [progress, setProgress] = useState("");
  const controller = useRef<AbortController>(null);
  const mutation = useMutation({
    async mutationFn(body: Description) {
      controller.current = new AbortController();
      const { signal } = controller.current;
      setProgress("Designing…");
      for await (const line of postForLines<Schemas["DescribingLine"]>("describe/", body, { signal })) {
        if (line.error) throw new ApiError(200, { detail: line.error });
        if (line.proposal) return onProposal(line.proposal);
        setProgress(line.progress ?? "");
      }
      throw new ApiError(0, { detail: "The server stopped before the graph was ready. Try again." });
    },
  });
  useEffect(() => () => controller.current?.abort(), []);
  function cancel() {
    controller.current?.abort();
    mutation.reset();
  }
  return { ask: mutation.mutate, cancel, working: mutation.isPending, error: mutation.error, progress };
}
