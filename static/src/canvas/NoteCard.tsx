import type { NodeProps } from "@xyflow/react";
import type { NoteNode } from "./elements";

export function NoteCard({ data: { note } }: NodeProps<NoteNode>) {
  return (
    <div className="note-card" data-note-id={note.id} dir="auto">
      {note.text}
    </div>
  );
}
