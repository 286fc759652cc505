// The entry point of every served page. It keeps the page up to date with the campaign.
import { announceDraw, clearOutdatedAnswer, keepUpWith, recallUnanswered } from "./acting.js";
import { close as closeDialog, fetchHtml, paragraph, refresh as refreshDialog } from "./dialog.js";
import { changeWithoutStrayInput, parseHtml, patchChildren } from "./dom_updates.js";
import { showHomeLinks } from "./home_link.js";
import { markOpenTab } from "./moving_about.js";
import { followTable } from "./stream.js";
import "./tapping.js";
import { celebrateLatest, fitToTv, startTv } from "./tv.js";

// The ids of the elements that an update can fill. web/live_table.py has the same list.
const SECTIONS = ["heading", "latest", "story", "stage", "underway", "mine", "tabs", "actions", "due", "waiting", "staged", "tools"];
const CONNECTION_NOTICES = { live: "", polling: "Updates every second", lost: "Reconnecting…" };

const isLivePage = document.body.matches(".live");
const isTv = isLivePage && document.body.matches(".watch");
const connectionNotice = document.getElementById("connection");
const shownHtml = new Map(); // by section
let isLinkClosed = false;

function drawSections(update) {
  const changedIds = SECTIONS.filter(
    (id) => document.getElementById(id) && id in update && shownHtml.get(id) !== update[id],
  );
  changeWithoutStrayInput(() => {
    for (const id of changedIds) {
      shownHtml.set(id, update[id]);
      patchChildren(document.getElementById(id), parseHtml(update[id]));
    }
    clearOutdatedAnswer(update.entry, update.changed);
  });
  if (changedIds.includes("tabs")) markOpenTab();
  if (isTv && changedIds.includes("stage")) fitToTv();
}

// An entry fails its check. Every page says so above all else, until the entry is put right.
function drawWarning(html) {
  if (html === (shownHtml.get("warning") ?? "")) return;
  shownHtml.set("warning", html);
  changeWithoutStrayInput(() => {
    document.getElementById("warning")?.remove();
    if (!html) return;
    const warning = Object.assign(document.createElement("div"), { id: "warning" });
    warning.setAttribute("role", "alert");
    warning.append(parseHtml(html));
    document.body.prepend(warning);
  });
  if (isTv) fitToTv();
}

// On a page such as the log, fetch the part that depends on the campaign again.
async function refreshPageContent() {
  const content = document.querySelector("[data-refreshes]");
  if (!content) return;
  const newContent = await fetchHtml(location.href, "[data-refreshes]").catch(() => null);
  if (newContent) changeWithoutStrayInput(() => patchChildren(content, newContent));
}

function onUpdate(update) {
  if (isLinkClosed) {
    // The link works again, as it does when the undo of its character is redone.
    location.reload();
    return;
  }
  announceDraw(update.draw);
  drawWarning(update.warning);
  if (isLivePage) drawSections(update);
  const previousEntry = document.body.dataset.entry;
  if (previousEntry && previousEntry !== String(update.entry)) {
    if (isTv) celebrateLatest(previousEntry);
    refreshDialog();
    refreshPageContent();
  }
  document.body.dataset.entry = update.entry;
}

function onConnectionState(state) {
  // A screen reader would repeat the notice each time that it was set, even to the same words.
  if (connectionNotice.className !== state) {
    connectionNotice.className = state;
    connectionNotice.textContent = CONNECTION_NOTICES[state];
  }
  if (state !== "lost") recallUnanswered();
}

// The link was renewed, or the entry that added its character was undone.
function onLinkClosed() {
  if (isLinkClosed) return;
  isLinkClosed = true;
  closeDialog();
  connectionNotice.hidden = true;
  const notice = paragraph("There is nothing here. Ask the GM for your link.", "lead");
  document.querySelector("main").replaceChildren(notice);
}

// The user's own command has been answered.
document.addEventListener("acted", () => {
  if (document.querySelector("[data-reloads]")) location.reload();
  else refreshPageContent();
});

showHomeLinks();
if (isTv) startTv();
if (!window.HTMLDialogElement) document.querySelector(".too-old").classList.add("shown");

keepUpWith(followTable({ onUpdate, onConnectionState, onLinkClosed }));
