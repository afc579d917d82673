import { csrfToken } from "../api/client";

export const currentUser: { name: string; is_staff: boolean; is_superuser: boolean } = JSON.parse(
  document.getElementById("current-user")?.textContent ?? "{}",
);

/** Lets a library add a style element under the Content-Security-Policy. */
export const styleNonce = document.querySelector<HTMLElement>("meta[property=csp-nonce]")?.nonce ?? "";

export async function signOut() {
  await fetch("/logout/", { method: "POST", headers: { "X-CSRFToken": csrfToken() } });
  location.assign("/login/");
}
