import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode, useEffect } from "react";
import { Link } from "wouter";
import { InboxLink } from "../inbox/InboxLink";

export function usePageTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Swarm Canvas`;
  }, [title]);
}

export function Logo() {
  return <img src="/static/favicon.svg" width={20} height={20} alt="" />;
}

interface TopBarProps {
  /** The pages above this one, after the logo. */
  crumbs: { label: string; href: string }[];
  children: ReactNode;
}

/** The bar of a page that fills the window, such as the editor or a run. */
export function TopBar({ crumbs, children }: TopBarProps) {
  return (
    <header className="top-bar row">
      <Link href="/" className="row top-bar-home" aria-label="Swarm Canvas home">
        <Logo />
      </Link>
      {crumbs.map(({ label, href }) => (
        <Fragment key={href}>
          <Link href={href} className="crumb truncate">
            {label}
          </Link>
          <ChevronRight size={14} className="crumb-separator" aria-hidden />
        </Fragment>
      ))}
      {children}
      <InboxLink />
    </header>
  );
}
