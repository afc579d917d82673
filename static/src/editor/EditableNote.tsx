import { type NodeProps, NodeResizeControl } from "@xyflow/react";
import { useState } from "react";
import type { NoteNode } from "../canvas/elements";
import { changeNote } from "../graph/edits";
import { edit, useEditor } from "./store";

function NoteText({ id, text }: { id: string; text: string }) {
  // React Flow hands a node its data a moment late, which would throw the caret to the end.
  const [typed, setTyped] = useState(text);
  return (
    <textarea
      className="nodrag nowheel nopan nokey"
      aria-label="Note"
      dir="auto"
      // biome-ignore lint/a11y/noAutofocus: it appears because the user asked to write in it
      autoFocus
      value={typed}
      onFocus={({ target }) => target.setSelectionRange(typed.length, typed.length)}
      onBlur={() => useEditor.setState({ editingNote: null })}
      onChange={({ target: { value } }) => {
        setTyped(value);
        edit("Edit a note", (document) => changeNote(document, id, { text: value }), {
          coalesce: `note ${id}`,
        });
      }}
    />
  );
}

export function EditableNote({ data: { note }, selected }: NodeProps<NoteNode>) {
  const editing = useEditor((state) => state.editingNote === note.id);
  const text = note.text || <span className="muted">Double-click to write</span>;
  return (
    <>
      <div className="note-card" data-note-id={note.id} dir="auto">
        {editing ? <NoteText id={note.id} text={note.text ?? ""} /> : text}
      </div>
      {selected && <NodeResizeControl className="note-resize" minWidth={120} minHeight={60} />}
    </>
  );
}
