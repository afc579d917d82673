import type { UseQueryResult } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Notice } from "./Notice";

export function Loading() {
  return (
    <div className="loading row muted" role="status">
      <LoaderCircle size={15} className="spin" aria-hidden />
      Loading…
    </div>
  );
}

/** Shows a query's data, or why there is none yet. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  const retry = (
    <Button size="small" onClick={() => query.refetch()}>
      Try again
    </Button>
  );
  return (
    <Notice tone="danger" action={retry}>
      {query.error.message}
    </Notice>
  );
}
