import { useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { formatDuration } from "../../ui/format";
import { useNow } from "../../ui/TimeAgo";
import { useRun, useRunState } from "../live/liveRun";

/** Counts down between the server's predictions, which a larger graph asks for less often. */
export function TimeRemaining() {
  const taskCount = useRunState((state) => state.tasks.size);
  const { data, dataUpdatedAt } = useGet<Schemas["Remaining"]>(`runs/${useRun().id}/remaining/`, {
    gcTime: 0,
    refetchInterval: 3000 + 3 * taskCount,
  });
  const now = useNow(1000);
  if (!data || data.seconds === null) return "not known yet";
  const seconds = Math.max(1, Math.ceil(data.seconds - (now - dataUpdatedAt) / 1000));
  const time = seconds < 60 ? `${seconds} s` : formatDuration(seconds * 1000);
  return `about ${time}${data.guessed ? ", partly a guess" : ""}`;
}
