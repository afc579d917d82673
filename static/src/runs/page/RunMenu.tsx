import { Ellipsis, FileCode, FileJson, FileText, GitCompareArrows } from "lucide-react";
import { useState } from "react";
import { Button } from "../../ui/Button";
import { Menu, MenuItem, MenuSeparator } from "../../ui/Menu";
import { ChooseRun } from "../compare/ChooseRun";
import { useRun } from "../live/liveRun";

const EXPORTS = [
  { suffix: "md", label: "Export as Markdown", icon: FileText },
  { suffix: "html", label: "Export as one HTML file", icon: FileCode },
  { suffix: "json", label: "Export as JSON, to replay", icon: FileJson },
];

function download(href: string) {
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

export function RunMenu() {
  const run = useRun();
  const [isChoosing, setChoosing] = useState(false);
  return (
    <>
      <Menu
        trigger={
          <Button variant="ghost" icon={Ellipsis} className="icon-only" aria-label="Compare or export" />
        }
      >
        <MenuItem icon={GitCompareArrows} onSelect={() => setChoosing(true)}>
          Compare with another run…
        </MenuItem>
        <MenuSeparator />
        {EXPORTS.map(({ suffix, label, icon }) => (
          <MenuItem
            key={suffix}
            icon={icon}
            onSelect={() => download(`/api/runs/${run.id}/export.${suffix}`)}
          >
            {label}
          </MenuItem>
        ))}
      </Menu>
      {isChoosing && <ChooseRun run={run} onClose={() => setChoosing(false)} />}
    </>
  );
}
