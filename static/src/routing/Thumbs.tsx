import "./routing.css";
import { useMutation } from "@tanstack/react-query";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import { api } from "../api/client";
import { refresh, useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { IconButton } from "../ui/Button";
import { toastError } from "../ui/toasts";

const THUMBS = [
  { kind: "liked", icon: ThumbsUp, label: "Good answer" },
  { kind: "disliked", icon: ThumbsDown, label: "Bad answer" },
] as const;

export function Thumbs({ runId, taskId }: { runId: string; taskId: string }) {
  const path = `runs/${runId}/thumb/?${new URLSearchParams({ task: taskId })}`;
  const given = useGet<Schemas["Thumb"]>(path).data?.thumb;
  const rate = useMutation({
    mutationFn: (thumb: string | null) => api.put(path, { thumb }),
    onSuccess: () => refresh(path),
    onError: toastError,
  });
  return (
    <div className="row thumbs">
      <span className="small muted grow">Your rating goes on the agent's record, and steers routing.</span>
      {THUMBS.map(({ kind, ...look }) => (
        <IconButton
          key={kind}
          {...look}
          aria-pressed={given === kind}
          onClick={() => rate.mutate(given === kind ? null : kind)}
        />
      ))}
    </div>
  );
}
