import { useMemo } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";

/** The address's query. wouter's own useSearchParams decodes it twice, which spoils ids that hold a "%". */
export function useAddress() {
  const search = useSearch();
  return useMemo(() => new URLSearchParams(search), [search]);
}

export function setAddress(query: Record<string, string> | string[][], { replace = true } = {}) {
  const search = String(new URLSearchParams(query));
  navigate(location.pathname + (search && `?${search}`), { replace });
}
