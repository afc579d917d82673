import { Wrench, X } from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Checkbox, SearchInput } from "../ui/Field";
import { Loaded } from "../ui/Loading";
import { PermissionBadge } from "./PermissionBadge";
import { type Tool, useTools } from "./tools";

interface ToolPickerProps {
  value?: string[];
  onChange: (tools: string[]) => void;
}

const allOf = (server: string) => `${server}/*`;

function Group({ server, tools, value = [], onChange }: ToolPickerProps & { server: string; tools: Tool[] }) {
  const hasAll = value.includes(allOf(server));
  const toggle = (name: string, on: boolean, others = value) =>
    onChange(on ? [...others, name] : others.filter((other) => other !== name));
  const elsewhere = value.filter((name) => !name.startsWith(`${server}/`));
  return (
    <section className="tool-group" aria-label={server || "Installed"}>
      <div className="row">
        <h3 className="grow truncate">{server ? `${server} (MCP server)` : "Installed"}</h3>
        {server && (
          <Checkbox
            label="All its tools"
            checked={hasAll}
            onChange={({ target }) => toggle(allOf(server), target.checked, elsewhere)}
          />
        )}
      </div>
      {tools.map(({ name, description, permission }) => (
        <Checkbox
          key={name}
          checked={hasAll || value.includes(name)}
          disabled={hasAll}
          aria-label={name}
          onChange={({ target }) => toggle(name, target.checked)}
          label={
            <>
              <span className="grow">
                <code>{server ? name.slice(server.length + 1) : name}</code>
                <span className="tool-description small muted" title={description}>
                  {description}
                </span>
              </span>
              <PermissionBadge permission={permission} />
            </>
          }
        />
      ))}
    </section>
  );
}

function Choices({ tools, ...choice }: ToolPickerProps & { tools: Tool[] }) {
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  const found = tools.filter((tool) => `${tool.name} ${tool.description}`.toLowerCase().includes(wanted));
  return (
    <>
      <SearchInput label="Search tools" value={search} onChange={({ target }) => setSearch(target.value)} />
      {[...new Set(found.map(({ server }) => server))].map((server) => (
        <Group
          key={server}
          server={server}
          tools={found.filter((tool) => tool.server === server)}
          {...choice}
        />
      ))}
      {!found.length && <p className="muted">No tool matches. More can come from an MCP server.</p>}
    </>
  );
}

export function ToolPicker({ value = [], onChange }: ToolPickerProps) {
  const tools = useTools();
  const [open, setOpen] = useState(false);
  const offered = (name: string) =>
    tools.data?.find((tool) => tool.name === name || allOf(tool.server) === name);
  return (
    <div className="field">
      <span className="field-label">Tools</span>
      <div className="row wrap tool-chips">
        {value.map((name) => (
          <span key={name} className="badge permission" data-permission={offered(name)?.permission}>
            <span className="truncate">
              {name}
              {tools.data && !offered(name) && " (not set up)"}
            </span>
            <button
              type="button"
              aria-label={`Remove ${name}`}
              onClick={() => onChange(value.filter((other) => other !== name))}
            >
              <X size={12} aria-hidden />
            </button>
          </span>
        ))}
        <Button size="small" icon={Wrench} onClick={() => setOpen(true)}>
          Choose tools
        </Button>
      </div>
      {open && (
        <Dialog
          title="Tools for this agent"
          description="Choosing a tool does not grant it. The first run asks before any that writes, executes or reaches a network or a server."
          onClose={() => setOpen(false)}
          footer={
            <>
              <a href="/tool-servers/" target="_blank" className="grow" rel="noreferrer">
                Tool servers
              </a>
              <Button variant="primary" onClick={() => setOpen(false)}>
                Done
              </Button>
            </>
          }
        >
          <Loaded query={tools}>{(all) => <Choices tools={all} value={value} onChange={onChange} />}</Loaded>
        </Dialog>
      )}
    </div>
  );
}
