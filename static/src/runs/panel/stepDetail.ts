import { useGet } from "../../api/queries";
import { useRun } from "../live/liveRun";
import type { Step, StepDetail } from "../run";

/** What a step was asked, which never changes. */
export function useStepDetail(step: Step) {
  const path = `runs/${useRun().id}/steps/${step.id}/`;
  return useGet<Pick<StepDetail, "request" | "messages">>(path, { staleTime: Infinity });
}
