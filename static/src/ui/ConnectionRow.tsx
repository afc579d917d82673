import { Ellipsis, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "./Button";
import { type Action, ConfirmDialog } from "./ConfirmDialog";
import { Menu, MenuItem, MenuSeparator } from "./Menu";

interface ConnectionRowProps {
  name: string;
  badges: ReactNode;
  facts: string[];
  /** Left out for someone who may not test it. */
  test?: Action;
  /** Left out for someone who may not change it. */
  menu?: { onEdit: () => void; items?: ReactNode; remove: Action; removalWarning: string };
  children: ReactNode;
}

/** Something outside that the app calls, as a row of a card list: a provider, a tool server or a webhook. */
export function ConnectionRow({ name, badges, facts, test, menu, children }: ConnectionRowProps) {
  const [isRemoving, setRemoving] = useState(false);
  return (
    <li className="stack connection-row">
      <div className="row">
        <div className="grow">
          <div className="row wrap">
            <h2>{name}</h2>
            {badges}
          </div>
          <p className="muted small">{facts.join(" · ")}</p>
        </div>
        {test && (
          <Button busy={test.isPending} onClick={() => test.mutate()}>
            Test
          </Button>
        )}
        {menu && (
          <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
            <MenuItem icon={Pencil} onSelect={menu.onEdit}>
              Edit
            </MenuItem>
            {menu.items}
            <MenuSeparator />
            <MenuItem icon={Trash2} danger onSelect={() => setRemoving(true)}>
              Remove
            </MenuItem>
          </Menu>
        )}
      </div>
      {children}
      {menu && isRemoving && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description={menu.removalWarning}
          verb="Remove"
          action={menu.remove}
          onClose={() => setRemoving(false)}
        />
      )}
    </li>
  );
}
