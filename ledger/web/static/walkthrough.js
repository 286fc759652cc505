// Makes a walkthrough's pages easier on a phone. Each is a plain form, which works without this.

// Safari allows only so many changes of address a minute.
const SAVE_DELAY_MS = 300;

// Put what is ticked or typed into the address, so that a reload or Back brings it back.
function keepInAddress(form) {
  let timer = null;
  function save() {
    clearTimeout(timer);
    const given = form.querySelectorAll(":is(select, [type=text], [type=number], input:checked)");
    const pairs = new URLSearchParams([...given].map((input) => [input.name, input.value]));
    history.replaceState(null, "", `${form.dataset.here}&${pairs}`);
  }
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_DELAY_MS);
  });
  form.addEventListener("change", save);
  form.addEventListener("submit", save);
}

// Let the main button say how many choices are missing. One too many takes the oldest one's place.
function countPicks(form) {
  const allowed = form.dataset.picks.split(" ").map(Number);
  const button = form.querySelector(".walk-bar button");
  let picked = [];
  function count() {
    picked = [...new Set([...picked, ...form.querySelectorAll("input:checked")])].filter((input) => input.checked);
    if (picked.length > Math.max(...allowed)) picked.shift().checked = false;
    const missing = Math.min(...allowed.filter((number) => number >= picked.length)) - picked.length;
    button.disabled = missing > 0;
    button.textContent = missing ? `Choose ${missing}${picked.length ? " more" : ""}` : "Next";
  }
  form.addEventListener("change", count);
  // On Back, the browser may have put ticks of its own back by now.
  addEventListener("pageshow", count);
  count();
}

// A choice folds up when another is picked. That must not move the new one from under the finger.
function holdStill(form) {
  let top = null;
  form.addEventListener("pointerdown", ({ target }) => {
    top = target.closest(".option")?.getBoundingClientRect().top ?? null;
  });
  form.addEventListener("change", ({ target }) => {
    if (top !== null) scrollBy(0, target.closest(".option").getBoundingClientRect().top - top);
    top = null;
  });
}

const form = document.querySelector("form[data-here]");
if (form?.dataset.picks) {
  countPicks(form);
  holdStill(form);
}
if (form) keepInAddress(form);
