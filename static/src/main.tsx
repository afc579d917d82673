import { setNonce } from "get-nonce";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { styleNonce } from "./app/session";
import "./styles/index.css";

setNonce(styleNonce); // Dialogs lock the page's scrolling with a style element.
createRoot(document.getElementById("app") as HTMLElement).render(<App />);
