import { useMemo, useState } from "react";
import { useGet } from "../../api/queries";
import { ReadOnlyCanvas } from "../../canvas/ReadOnlyCanvas";
import { Differences } from "../../editor/versions/Differences";
import { diff } from "../../graph/diff";
import type { Document } from "../../graph/document";
import { Loaded } from "../../ui/Loading";
import "../../editor/versions/versions.css";

export default function GraphChanges({ beforeId, afterId }: { beforeId: string; afterId: string }) {
  const before = useGet<Document>(`runs/${beforeId}/document/`);
  const after = useGet<Document>(`runs/${afterId}/document/`);
  const [taskId, setTaskId] = useState<string | null>(null);
  const changes = useMemo(
    () => before.data && after.data && diff(before.data, after.data),
    [before.data, after.data],
  );
  if (!changes) return <Loaded query={before.data ? after : before}>{() => null}</Loaded>;
  const { union, differences } = changes;
  return (
    <div className="compare-graph">
      <div>
        <ReadOnlyCanvas document={union} diff={changes} selectedId={taskId} onSelect={setTaskId} />
      </div>
      {differences.length ? (
        <Differences heading="Changes" differences={differences} taskId={taskId} onShowTask={setTaskId} />
      ) : (
        <p className="muted">Both runs have the same graph.</p>
      )}
    </div>
  );
}
