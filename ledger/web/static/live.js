// Keeps the page in step with the ledger, and opens audits.
import { announceDraw, submit } from "./acting.js";

const SILENCE_MS = 25000;
const RETRY_MS = 1000;
const $ = (id) => document.getElementById(id);
const drawn = new Map();

// Swap in the server's HTML, keeping the focus and whatever is half filled in.
function redraw(id, html) {
  const part = $(id);
  if (!part || html === undefined || drawn.get(id) === html) return;
  const [first, focus] = [!drawn.has(id), document.activeElement?.id];
  const filled = [...part.querySelectorAll("input[id], details[id]")];
  const before = new Set([...part.children].map((child) => child.innerHTML));
  const top = part.querySelector("h3")?.textContent;
  drawn.set(id, html);
  part.innerHTML = html;
  for (const old of filled) {
    const fresh = $(old.id);
    if (fresh && old.matches("details")) fresh.open = old.open;
    else if (fresh && old.matches("[type=radio], [type=checkbox]")) fresh.checked = old.checked && fresh.value === old.value;
    else if (fresh) fresh.value = old.value;
  }
  if (focus && document.activeElement === document.body) $(focus)?.focus({ preventScroll: true });
  // A death move or a rest puts new choices first, and they may be off the screen.
  if (id === "actions" && !first && part.querySelector("h3")?.textContent !== top) {
    part.firstElementChild?.scrollIntoView({ block: "center" });
  }
  for (const child of part.children) child.classList.toggle("fresh", !first && id !== "actions" && !before.has(child.innerHTML));
}

function markMine() {
  const card = document.querySelector(`#stage .card-${document.body.dataset.seat}`);
  card?.classList.add("mine");
  if (card) document.querySelector(".seat").textContent = card.querySelector("h3").firstChild.textContent;
}

// Nobody scrolls a TV, so a large party is drawn smaller until it fits.
function fitScreen() {
  if (!document.body.matches(".watch")) return;
  for (let fit = 1; fit > 0.55; fit -= 0.04) {
    document.documentElement.style.setProperty("--fit", fit);
    if ($("stage").getBoundingClientRect().bottom + scrollY <= innerHeight) return;
  }
}

function listen() {
  const source = new EventSource("stream");
  let watchdog = null;
  const again = () => {
    clearTimeout(watchdog);
    source.close();
    $("connection").textContent = "Reconnecting…";
    setTimeout(listen, RETRY_MS);
    // A link that was renewed will never connect again, and its page says so.
    fetch("./").then((page) => page.status === 404 && location.reload(), () => {});
  };
  // A phone that slept may hold a dead connection, with no error to say so.
  const heard = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(again, SILENCE_MS);
    $("connection").textContent = "";
  };
  source.addEventListener("error", again);
  source.addEventListener("alive", heard);
  source.addEventListener("message", (event) => {
    heard();
    const update = JSON.parse(event.data);
    announceDraw(update.draw);
    if ($("latest").textContent !== update.latest) $("latest").textContent = update.latest;
    for (const id of ["heading", "stage", "story", "actions"]) redraw(id, update[id]);
    markMine();
    fitScreen();
    document.body.dataset.entry = update.entry;
  });
}

async function openAudit(link) {
  const response = await fetch(link.href);
  const text = await response.text();
  const audit = response.ok && new DOMParser().parseFromString(text, "text/html").querySelector(".audit");
  $("audit").lastElementChild.replaceChildren(audit || text);
  if (!$("audit").open) $("audit").showModal();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-audit]");
  if (!link) return;
  event.preventDefault();
  openAudit(link).catch(() => location.assign(link.href));
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-action], [data-command], [data-renew]")) return;
  event.preventDefault();
  submit(event.target);
});

if (document.querySelector("[data-live]")) {
  markMine();
  listen();
  addEventListener("resize", fitScreen);
}
