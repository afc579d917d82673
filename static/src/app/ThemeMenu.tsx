import { Check, Monitor, Moon, Sun } from "lucide-react";
import { IconButton } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { setTheme, useTheme } from "./theme";

const THEMES = [
  { id: "system", label: "System", icon: Monitor },
  { id: "light", label: "Light", icon: Sun },
  { id: "dark", label: "Dark", icon: Moon },
] as const;

export function ThemeMenu() {
  const theme = useTheme();
  const current = THEMES.find(({ id }) => id === theme) ?? THEMES[0];
  return (
    <Menu trigger={<IconButton icon={current.icon} label="Theme" />}>
      {THEMES.map(({ id, label, icon }) => (
        <MenuItem key={id} icon={icon} onSelect={() => setTheme(id)}>
          <span className="row">
            <span className="grow">{label}</span>
            {id === theme && <Check size={14} role="img" aria-label="chosen" />}
          </span>
        </MenuItem>
      ))}
    </Menu>
  );
}
