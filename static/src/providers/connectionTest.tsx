import { useMutation } from "@tanstack/react-query";
import { api } from "../api/client";
import { formatDuration } from "../ui/format";
import { Notice } from "../ui/Notice";

/** A provider to contact. `name` lends a saved one's settings and key to whatever is left out. */
export interface Connection {
  name?: string;
  base_url?: string;
  api_key?: string;
  default_model?: string;
}

export function useConnectionTest() {
  return useMutation({
    mutationFn: (connection: Connection) =>
      api.post<{ detail: string; seconds: number }>("providers/test/", connection),
  });
}

export function TestOutcome({ test: { data, error } }: { test: ReturnType<typeof useConnectionTest> }) {
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  return (
    data && (
      <Notice tone="success">
        {data.detail} ({formatDuration(data.seconds * 1000)})
      </Notice>
    )
  );
}
