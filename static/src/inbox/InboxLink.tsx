import { Inbox } from "lucide-react";
import { Link } from "wouter";
import { formatNumber } from "../ui/format";
import { useInboxCount } from "./inbox";

export function InboxCount() {
  const count = useInboxCount();
  return count > 0 && <span className="badge accent">{formatNumber(count)}</span>;
}

/** Takes room in a top bar only while something waits. */
export function InboxLink() {
  const count = useInboxCount();
  if (!count) return null;
  return (
    <Link href="/inbox/" className="button ghost" aria-label={`Inbox: ${formatNumber(count)} waiting`}>
      <Inbox size={15} aria-hidden />
      <InboxCount />
    </Link>
  );
}
