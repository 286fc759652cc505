// Sends HTTP requests to the ledger, and tells its responses from those of a proxy in front of it.

export const UNREACHABLE = "The table cannot be reached just now.";
const PROXY_MESSAGES = {
  401: "The proxy in front of the table wants you to sign in. Load the page again.",
  403: "The proxy in front of the table does not allow that. Load the page again, or tell whoever runs it.",
  413: "That is too large for the proxy in front of the table. Whoever runs the proxy can raise its limit: in nginx, that is client_max_body_size.",
  429: "The proxy in front of the table has had too many requests. Wait a moment.",
};

// The request was certainly not carried out. The message can be shown to the user.
export class Refused extends Error {}

// A proxy's own response is never shown, since it may be anything, and is usually a page of HTML.
function proxyMessage(status) {
  const general = `The proxy in front of the table did not pass that on (status ${status}). Load the page again, or tell whoever runs it.`;
  return PROXY_MESSAGES[status] ?? general;
}

// Resolve to the ledger's own response, or throw. After any error but `Refused`, it is not known
// whether the ledger carried out the request.
export async function request(url, timeoutMs, options = {}) {
  // `AbortSignal.timeout` would do this, but most TVs' browsers are older than it.
  const controller = new AbortController();
  setTimeout(() => controller.abort(), timeoutMs);
  const response = await fetch(url, { ...options, signal: controller.signal });
  const isFromLedger = response.headers.has("Ledger-Answer");
  if (isFromLedger && response.status <= 500) return response;
  if (!isFromLedger && response.status < 500) throw new Refused(proxyMessage(response.status));
  throw new Error(response.statusText);
}

// Return what to tell the user about an error that `request` threw.
export function errorMessage(error) {
  return error instanceof Refused ? error.message : UNREACHABLE;
}
