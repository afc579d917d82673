import type { ListedTool } from "./toolServers";

export function ToolList({ tools }: { tools: ListedTool[] }) {
  return (
    <ul className="plain-list served-tools">
      {tools.map(({ name, description, read_only }) => (
        <li key={name} className="row">
          <code>{name}</code>
          <span className="grow truncate muted small" title={description}>
            {description}
          </span>
          {read_only && <span className="badge">Read-only</span>}
        </li>
      ))}
    </ul>
  );
}
