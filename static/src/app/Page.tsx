import {
  Bell,
  Braces,
  Brain,
  History,
  Inbox,
  KeyRound,
  LogOut,
  type LucideIcon,
  Plug,
  Shield,
  Table2,
  UserRound,
  Users,
  Workflow,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link, useRoute } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { InboxCount } from "../inbox/InboxLink";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { toastError } from "../ui/toasts";
import { currentUser, signOut } from "./session";
import { ThemeMenu } from "./ThemeMenu";
import { Logo, usePageTitle } from "./TopBar";

interface NavLinkProps {
  href: string;
  icon: LucideIcon;
  label: string;
  children?: ReactNode;
}

function NavLink({ href, icon: Icon, label, children }: NavLinkProps) {
  const [isCurrent] = useRoute(href);
  return (
    <Link href={href} className="nav-link row" aria-current={isCurrent ? "page" : undefined}>
      <Icon size={15} aria-hidden />
      {label}
      {children}
    </Link>
  );
}

function Sidebar() {
  const account = (
    <Button variant="ghost" icon={UserRound} aria-label={`Account: ${currentUser.name}`}>
      <span className="account-name truncate">{currentUser.name}</span>
    </Button>
  );
  return (
    <nav className="sidebar" aria-label="Main">
      <Link href="/" className="brand row" aria-label="Swarm Canvas home">
        <Logo />
        <span>Swarm Canvas</span>
      </Link>
      <NavLink href="/" icon={Workflow} label="Graphs" />
      <NavLink href="/runs/" icon={History} label="Runs" />
      <NavLink href="/batches/" icon={Table2} label="Batches" />
      <NavLink href="/inbox/" icon={Inbox} label="Inbox">
        <InboxCount />
      </NavLink>
      <NavLink href="/memory/" icon={Brain} label="Memory" />
      <p className="nav-heading small muted roomy-only">Set-up</p>
      <NavLink href="/providers/" icon={Plug} label="Providers" />
      {currentUser.is_staff && <NavLink href="/tool-servers/" icon={Wrench} label="Tool servers" />}
      <NavLink href="/alerts/" icon={Bell} label="Alerts" />
      <NavLink href="/api/docs/" icon={Braces} label="API" />
      {currentUser.is_staff && <NavLink href="/people/" icon={Users} label="People" />}
      {currentUser.is_superuser && (
        <a href="/admin/" className="nav-link row">
          <Shield size={15} aria-hidden />
          Admin
        </a>
      )}
      <div className="sidebar-account row">
        <Menu trigger={account} align="start">
          <MenuItem icon={KeyRound} onSelect={() => navigate("/account/")}>
            Password and tokens
          </MenuItem>
          <MenuItem icon={LogOut} onSelect={() => signOut().catch(toastError)}>
            Sign out
          </MenuItem>
        </Menu>
        <ThemeMenu />
      </div>
    </nav>
  );
}

interface PageProps {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** A page beside the sidebar. */
export function Page({ title, actions, children }: PageProps) {
  usePageTitle(title);
  return (
    <div className="shell">
      <Sidebar />
      <main className="page">
        <div className="top-bar row">
          <h1 className="grow">{title}</h1>
          {actions}
        </div>
        <div className="page-body">
          <div className="stack">{children}</div>
        </div>
      </main>
    </div>
  );
}
