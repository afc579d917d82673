import "swagger-ui-dist/swagger-ui.css";
import "./apiPage.css";
import { useEffect, useRef, useState } from "react";
import viewerUrl from "swagger-ui-dist/swagger-ui-bundle.js?url";
import { csrfToken } from "../api/client";
import { Page } from "../app/Page";
import { useTheme } from "../app/theme";
import { Notice } from "../ui/Notice";

declare const SwaggerUIBundle: (options: object) => void;

function show(domNode: HTMLElement | null) {
  SwaggerUIBundle({
    domNode,
    url: "/api/schema/?format=json",
    docExpansion: "none",
    defaultModelsExpandDepth: -1,
    validatorUrl: null, // Or it would send the document's address to a public service.
    requestInterceptor(request: { headers: Record<string, string> }) {
      request.headers["X-CSRFToken"] = csrfToken();
      return request;
    },
  });
}

export default function ApiPage() {
  const place = useRef<HTMLDivElement>(null);
  const [failed, setFailed] = useState(false);
  const theme = useTheme();
  // The viewer comes ready built, so it is served as it is and costs our own build nothing.
  useEffect(() => {
    const handlers = { onload: () => show(place.current), onerror: () => setFailed(true) };
    const script = Object.assign(document.createElement("script"), { src: viewerUrl, ...handlers });
    document.head.append(script);
    return () => script.remove();
  }, []);
  useEffect(() => {
    const isDark = theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
    document.documentElement.classList.toggle("dark-mode", isDark);
    return () => document.documentElement.classList.remove("dark-mode");
  }, [theme]);
  const download = (
    <a className="button" href="/api/schema/" download>
      OpenAPI document
    </a>
  );
  return (
    <Page title="API reference" actions={download}>
      <Notice>
        “Try it out” sends real requests, as you. Scripts send a token in place of your session.
      </Notice>
      {failed && <Notice tone="danger">The viewer could not be loaded. Reload the page.</Notice>}
      <div ref={place} className="api-reference" />
    </Page>
  );
}
