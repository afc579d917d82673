import { Preview, type Staging, usePreviewed } from "../editor/prompts/Preview";
import { useEditor } from "../editor/store";
import { Fold } from "../ui/Fold";
import { Loading } from "../ui/Loading";
import { Notice } from "../ui/Notice";
import { type Choice, ChoiceView } from "./ChoiceView";

function Chosen(staging: Staging) {
  const graphId = useEditor((state) => state.graphId);
  const shown = usePreviewed<Choice>(`graphs/${graphId}/routing/preview/`, staging);
  if (shown?.error) return <Notice tone="warning">{shown.error}</Notice>;
  return shown?.reply ? <ChoiceView choice={shown.reply} /> : <Loading />;
}

export function RoutePreview({ taskId }: { taskId: string }) {
  return (
    <Fold title="Who gets it" defaultOpen>
      <Preview taskId={taskId} Shown={Chosen} />
    </Fold>
  );
}
