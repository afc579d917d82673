import { QueryClient, type UseQueryOptions, useQuery } from "@tanstack/react-query";
import { type ApiError, api } from "./client";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: ApiError;
  }
}

// The server is usually on this machine, so it answers even when the browser believes it is offline.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { networkMode: "always", retry: false }, mutations: { networkMode: "always" } },
});

/** A cached GET, keyed by its path. */
export function useGet<T>(path: string, options?: Omit<UseQueryOptions<T>, "queryKey" | "queryFn">) {
  return useQuery<T>({ queryKey: [path], queryFn: ({ signal }) => api.get<T>(path, { signal }), ...options });
}

/** Fetches again whatever is shown from paths that start with `prefix`. */
export function refresh(prefix: string) {
  return queryClient.invalidateQueries({
    predicate: ({ queryKey }) => String(queryKey[0]).startsWith(prefix),
  });
}
