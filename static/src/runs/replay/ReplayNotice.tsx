import { useEffect } from "react";
import { useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { Loaded } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import { useRun } from "../live/liveRun";
import { useRunGraph } from "../page/runGraph";

export function ReplayNotice() {
  const { id, status } = useRun();
  const { titleById } = useRunGraph();
  const verdict = useGet<Schemas["Verdict"]>(`runs/${id}/replay/`);
  const { refetch } = verdict;
  useEffect(() => void refetch(), [refetch, status]);
  return (
    <Loaded query={verdict}>
      {({ recorded_run, same, differences }) => (
        <Notice tone={same === null ? "info" : same ? "success" : "warning"}>
          <p>
            This is a replay of run {recorded_run.slice(0, 8)}. Its answers come from a recording, and no
            model or tool is called.{" "}
            {same !== null && `It ${same ? "matches" : "differs from"} the recording.`}
          </p>
          {differences.map(({ task_id, message }) => (
            <p key={task_id} className="replay-difference">
              {task_id && <b>{titleById(task_id)}: </b>}
              {message}
            </p>
          ))}
        </Notice>
      )}
    </Loaded>
  );
}
