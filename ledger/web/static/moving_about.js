// Moves about the live page: between a player's tabs, and back to the newest entry of the story.

const SCROLLED_PX = 120;

const main = document.querySelector("main");
const story = document.querySelector(".story-panel");
const toNewest = document.querySelector(".to-newest");

// Mark the open tab's button. If that tab has gone, as it may with its last button, go to the first.
export function markOpenTab() {
  const buttons = [...document.querySelectorAll("[data-to-tab]")];
  if (!buttons.some((button) => button.dataset.toTab === main.dataset.tab)) main.dataset.tab = "play";
  for (const button of buttons) {
    if (button.dataset.toTab === main.dataset.tab) button.setAttribute("aria-current", "true");
    else button.removeAttribute("aria-current");
  }
}

export function showNewest() {
  story?.scrollTo(0, 0);
}

// This listens on the window, so that tapping.js has had its say about double taps.
addEventListener("click", ({ target, defaultPrevented }) => {
  if (defaultPrevented) return;
  if (target === toNewest) showNewest();
  const tab = target.closest("[data-to-tab]");
  if (!tab) return;
  main.dataset.tab = tab.dataset.toTab;
  markOpenTab();
  document.querySelector("#answer > [data-entry]")?.classList.add("folded");
  scrollTo(0, 0);
});

story?.addEventListener("scroll", () => (toNewest.hidden = story.scrollTop < SCROLLED_PX));
// The user's own command brings the story back to where play is.
document.addEventListener("acted", showNewest);
