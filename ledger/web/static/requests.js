// Asks the ledger, and tells its answers from those of a proxy that stands in the way.

export const UNREACHABLE = "The table cannot be reached just now.";
const PROXY_SAYS = {
  401: "The proxy in front of the table wants you to sign in. Load the page again.",
  403: "The proxy in front of the table does not allow that. Load the page again, or tell whoever runs it.",
  413: "That is too large for the proxy in front of the table. Whoever runs the proxy can raise its limit: in nginx, that is client_max_body_size.",
  429: "The proxy in front of the table has had too many requests. Wait a moment.",
};

// A request that was certainly turned down. Its message is for people.
export class Refused extends Error {}

// A proxy's own page is never shown, since it may be anything, and most often is HTML.
export class RefusedByProxy extends Refused {
  constructor(status) {
    super(PROXY_SAYS[status] ?? `The proxy in front of the table did not pass that on (status ${status}). Load the page again, or tell whoever runs it.`);
  }
}

// Resolves to the ledger's own response. Any error but a `Refused` leaves it unknown whether the ledger took the request.
export async function request(url, ms, options = {}) {
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(ms) });
  const isOurs = response.headers.has("Ledger-Answer");
  if (isOurs && response.status <= 500) return response;
  throw isOurs || response.status >= 500 ? new Error(response.statusText) : new RefusedByProxy(response.status);
}

export function wordsFor(error, otherwise = UNREACHABLE) {
  return error instanceof Refused ? error.message : otherwise;
}
