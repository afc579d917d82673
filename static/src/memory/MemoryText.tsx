import "./memory.css";
import { useState } from "react";
import { Link } from "wouter";
import { TimeAgo } from "../ui/TimeAgo";

const LONG_CHARACTERS = 240;

export function MemoryText({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  const isLong = text.length > LONG_CHARACTERS || text.split("\n").length > 4;
  return (
    <div>
      <p className={isLong && !whole ? "memory-text clamped" : "memory-text"} dir="auto">
        {text}
      </p>
      {isLong && (
        <button type="button" className="link-button small" onClick={() => setWhole(!whole)}>
          {whole ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}

export function Origin({
  run_id,
  task_id,
  created_at,
}: {
  run_id: string;
  task_id: string;
  created_at: string;
}) {
  return (
    <>
      From{" "}
      <Link className="link-button" href={`/runs/${run_id}/?${new URLSearchParams({ task: task_id })}`}>
        run {run_id.slice(0, 8)}
      </Link>
      , <TimeAgo time={created_at} />
    </>
  );
}
