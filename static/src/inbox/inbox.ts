import { keepPreviousData } from "@tanstack/react-query";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/types";

export type Question = Schemas["OpenQuestion"];

const POLL_MILLISECONDS = 5000;

export const useInbox = (offset: number, limit: number) =>
  useGet<Schemas["Inbox"]>(`inbox/?offset=${offset}&limit=${limit}`, {
    refetchInterval: POLL_MILLISECONDS,
    placeholderData: keepPreviousData,
  });

export const useInboxCount = () => useInbox(0, 0).data?.count ?? 0;
