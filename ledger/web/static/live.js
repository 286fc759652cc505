// Keeps the page in step with the ledger.
import { announceDraw, keepUpWith, outdate, settle } from "./acting.js";
import { close, fetched, paragraph, refresh } from "./dialog.js";
import { morph, parsed, steadily } from "./dom_updates.js";
import { follow } from "./stream.js";
import "./tapping.js";

const PARTS = ["heading", "latest", "story", "stage", "mine", "actions", "due", "tools"];
const TV_IDLE_MS = 45000;
const CONNECTION = { live: "", polling: "Updates every second", lost: "Reconnecting…" };
const $ = (id) => document.getElementById(id);
const isLive = document.body.matches(".live");
const isTv = isLive && document.body.matches(".watch");
const drawn = new Map();
let isGone = false;
let idle = null;

// Nobody scrolls a TV, so its type is the largest at which everything fits.
function fitScreen() {
  const [root, stage] = [document.documentElement, $("stage")];
  if (!isTv || isGone) return;
  let [low, high] = [0.4, 1.6];
  for (let round = 0; round < 6; round++) {
    const fit = (low + high) / 2;
    root.style.setProperty("--fit", fit);
    if (stage.getBoundingClientRect().bottom + scrollY <= innerHeight - 4) low = fit;
    else high = fit;
  }
  root.style.setProperty("--fit", low);
}

function draw(update) {
  const changed = PARTS.filter((id) => $(id) && id in update && drawn.get(id) !== update[id]);
  steadily(() => {
    for (const id of changed) {
      drawn.set(id, update[id]);
      morph($(id), parsed(update[id]));
    }
    outdate(update.entry);
  });
  if (changed.includes("stage")) fitScreen();
}

async function reread() {
  const part = document.querySelector("[data-follows]");
  const fresh = part && (await fetched(location.href, "[data-follows]").catch(() => null));
  if (fresh) steadily(() => morph(part, fresh));
}

function updated(update) {
  if (isGone) return location.reload();
  const { dataset } = document.body;
  announceDraw(update.draw);
  if (isLive) draw(update);
  if (dataset.entry && dataset.entry !== String(update.entry)) {
    refresh();
    reread();
  }
  dataset.entry = update.entry;
}

function connected(state) {
  // A screen reader would say the same words again each time that they were put in.
  if ($("connection").className !== state) Object.assign($("connection"), { className: state, textContent: CONNECTION[state] });
  if (state !== "lost") settle();
}

// The link was renewed, or its character was undone. If it comes back, so does the page.
function gone() {
  if (isGone) return;
  isGone = true;
  close();
  $("connection").hidden = true;
  document.querySelector("main").replaceChildren(paragraph("There is nothing here. Ask the GM for your link.", "lead"));
}

document.addEventListener("acted", () => (document.querySelector("[data-reloads]") ? location.reload() : reread()));
if (isTv) {
  addEventListener("resize", fitScreen);
  document.addEventListener("shown", () => {
    clearTimeout(idle);
    idle = setTimeout(close, TV_IDLE_MS);
  });
}
keepUpWith(follow({ updated, connected, gone }));
