import { useState } from "react";
import { isRecord } from "../graph/document";
import { Button } from "./Button";
import { formatNumber } from "./format";
import { Markdown } from "./Markdown";
import "./value.css";

const MOST_CHARACTERS = 20_000;
const MOST_DEPTH = 4;

/** Text exactly as it is. A long one waits to be asked for, since laying it out would stall the page. */
export function Verbatim({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  const isCut = !whole && text.length > MOST_CHARACTERS;
  return (
    <>
      <pre className="verbatim">{isCut ? `${text.slice(0, MOST_CHARACTERS)}…` : text}</pre>
      {isCut && (
        <div>
          <Button size="small" onClick={() => setWhole(true)}>
            Show all {formatNumber(text.length)} characters
          </Button>
        </div>
      )}
    </>
  );
}

function Branch({ value, depth }: { value: unknown; depth: number }) {
  if (typeof value === "string" && value) return value;
  const entries = typeof value === "object" ? Object.entries(value ?? {}) : [];
  if (!entries.length || depth === MOST_DEPTH) return <code>{JSON.stringify(value)}</code>;
  return isRecord(value) ? (
    <dl className="value-fields">
      {entries.map(([name, field]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <Branch value={field} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  ) : (
    <ol className="value-items">
      {entries.map(([place, item]) => (
        <li key={place}>
          <Branch value={item} depth={depth + 1} />
        </li>
      ))}
    </ol>
  );
}

/** JSON as fields and lists. */
export function Value({ value }: { value: unknown }) {
  const json = JSON.stringify(value, null, 2);
  if (json.length > MOST_CHARACTERS) return <Verbatim text={json} />;
  return (
    <div className="value">
      <Branch value={value} depth={0} />
    </div>
  );
}

/** A number that JavaScript would round must be shown as it was written. */
const LONG_NUMBER = /[:[,]\s*-?\d{16}/;

function parsed(text: string): unknown {
  try {
    return /^\s*[{[]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Fields if the text is JSON. Otherwise Markdown, or with `exact` the text as it is. */
export function RichText({ text, exact }: { text: string; exact?: boolean }) {
  const value = parsed(text);
  if (value === undefined) return exact ? <Verbatim text={text} /> : <Markdown text={text} />;
  return LONG_NUMBER.test(text) ? <Verbatim text={text} /> : <Value value={value} />;
}
