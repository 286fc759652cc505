// The entry point of every served page. It keeps the page up to date with the campaign.
import { announceDraw, clearOutdatedAnswer, keepUpWith, recallUnanswered } from "./acting.js";
import { close as closeDialog, fetchHtml, paragraph, refresh as refreshDialog } from "./dialog.js";
import { changeWithoutStrayInput, parseHtml, patchChildren } from "./dom_updates.js";
import { followTable } from "./stream.js";
import "./tapping.js";

// The ids of the elements that an update can fill. web/live_table.py has the same list.
const SECTIONS = ["heading", "latest", "story", "stage", "mine", "actions", "due", "tools"];
const CONNECTION_NOTICES = { live: "", polling: "Updates every second", lost: "Reconnecting…" };
const TV_DIALOG_MS = 45000;
const TV_MIN_SCALE = 0.4;
const TV_MAX_SCALE = 1.6;
const TV_SCALE_ATTEMPTS = 6;
const TV_BOTTOM_MARGIN_PX = 4;

const isLivePage = document.body.matches(".live");
const isTv = isLivePage && document.body.matches(".watch");
const connectionNotice = document.getElementById("connection");
const shownHtml = new Map(); // by section
let isLinkClosed = false;
let tvDialogTimer = null;

// Nobody scrolls a TV, so find by bisection the largest text size at which the whole table fits.
function fitToTv() {
  if (!isTv || isLinkClosed) return;
  const stage = document.getElementById("stage");
  const setScale = (scale) => document.documentElement.style.setProperty("--tv-scale", scale);
  let fits = TV_MIN_SCALE;
  let tooLarge = TV_MAX_SCALE;
  for (let attempt = 0; attempt < TV_SCALE_ATTEMPTS; attempt++) {
    const scale = (fits + tooLarge) / 2;
    setScale(scale);
    const stageBottom = stage.getBoundingClientRect().bottom + scrollY;
    if (stageBottom <= innerHeight - TV_BOTTOM_MARGIN_PX) fits = scale;
    else tooLarge = scale;
  }
  setScale(fits);
}

function drawSections(update) {
  const changedIds = SECTIONS.filter(
    (id) => document.getElementById(id) && id in update && shownHtml.get(id) !== update[id],
  );
  changeWithoutStrayInput(() => {
    for (const id of changedIds) {
      shownHtml.set(id, update[id]);
      patchChildren(document.getElementById(id), parseHtml(update[id]));
    }
    clearOutdatedAnswer(update.entry);
  });
  if (changedIds.includes("stage")) fitToTv();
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
  if (isLivePage) drawSections(update);
  const previousEntry = document.body.dataset.entry;
  if (previousEntry && previousEntry !== String(update.entry)) {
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

if (isTv) {
  addEventListener("resize", fitToTv);
  // A dialog that someone leaves open on the TV would hide the table all evening.
  document.addEventListener("shown", () => {
    clearTimeout(tvDialogTimer);
    tvDialogTimer = setTimeout(closeDialog, TV_DIALOG_MS);
  });
}

keepUpWith(followTable({ onUpdate, onConnectionState, onLinkClosed }));
