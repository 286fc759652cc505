// The slider. The server draws the table in lines of HTML, and each beat's frame edits those.
const BEAT_MS = 1100;

function scrubbable(chapter, reel, pieces) {
  const controls = chapter.querySelector(".controls");
  const [button, slider, current, audit] = ["[data-play]", "input", ".current", "a"].map((each) => controls.querySelector(each));
  const story = chapter.querySelector(".story");
  const beats = [...story.children];
  const blocks = [...chapter.querySelectorAll(".stage > [data-block]")];
  let timer = null;

  function show(at) {
    const beat = beats[at];
    slider.value = at;
    const drawn = reel.blocks.map(() => []);
    for (const [block, ...edit] of reel.frames.slice(0, at + 1).flat()) drawn[block].splice(...edit);
    for (const block of blocks) {
      const lines = drawn[reel.blocks.indexOf(block.dataset.block)];
      block.innerHTML = lines.map((line) => pieces[line]).join("");
    }
    story.querySelector(".now")?.classList.remove("now");
    beat.classList.add("now");
    story.scrollTop = beat.offsetTop - story.clientHeight / 2;
    current.textContent = beat.textContent.replace(/\s+/g, " ").trim();
    if (audit) audit.href = `audit?entry=${beat.dataset.entry}`;
    slider.setAttribute("aria-valuetext", current.textContent);
    for (const cursor of chapter.querySelectorAll(".cursor")) {
      cursor.setAttribute("transform", `translate(${at})`);
    }
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  }

  function play() {
    const last = beats.length - 1;
    if (slider.valueAsNumber === last) show(0);
    button.textContent = "Pause";
    timer = setInterval(() => (slider.valueAsNumber < last ? show(slider.valueAsNumber + 1) : pause()), BEAT_MS);
  }

  function jump(at) {
    pause();
    show(Math.max(0, Math.min(beats.length - 1, at)));
  }

  button.addEventListener("click", () => (timer ? pause() : play()));
  slider.addEventListener("input", () => jump(slider.valueAsNumber));
  story.addEventListener("click", (event) => {
    const at = beats.indexOf(event.target.closest("li"));
    if (at >= 0) jump(at);
  });
  for (const plot of chapter.querySelectorAll(".chart .row svg")) {
    plot.addEventListener("click", (event) => {
      const box = plot.getBoundingClientRect();
      jump(Math.floor(((event.clientX - box.left) / box.width) * beats.length));
    });
  }
  for (const each of controls.querySelectorAll("[data-by]")) {
    each.addEventListener("click", () => jump(slider.valueAsNumber + Number(each.dataset.by)));
  }
  controls.hidden = false;
  show(beats.length - 1);
  if (!audit) return;

  // The address holds the place, for a scene's link and for the reload that follows a ruling.
  function seek() {
    const wanted = Number(location.hash.replace("#at-", ""));
    if (!wanted) return;
    const at = beats.findIndex((beat) => beat.dataset.entry >= wanted);
    jump(at < 0 ? beats.length - 1 : at);
    chapter.scrollIntoView();
  }
  audit.addEventListener("click", () => {
    pause();
    history.replaceState(null, "", `#at-${beats[slider.valueAsNumber].dataset.entry}`);
  });
  addEventListener("hashchange", seek);
  seek();
}

const pieces = [];
for (const chapter of document.querySelectorAll(".chapter")) {
  const reel = JSON.parse(chapter.querySelector("script").textContent);
  for (const piece of reel.pieces) pieces.push(piece);
  // A long recap has many chapters, so each is set up when it is first opened.
  const start = () => scrubbable(chapter, reel, pieces);
  const folded = chapter.closest("details:not([open])");
  if (folded) folded.addEventListener("toggle", start, { once: true });
  else start();
}
