// The slider. Each beat holds the pieces of the table that it changed, drawn by the server.
const BEAT_MS = 1100;

function scrubbable(chapter) {
  const controls = chapter.querySelector(".controls");
  const [button, slider, current] = controls.children;
  const story = chapter.querySelector(".story");
  const beats = [...story.children];
  const blocks = [...chapter.querySelectorAll(".stage > [data-block]")];
  let timer = null;

  function show(at) {
    const beat = beats[at];
    slider.value = at;
    for (const block of blocks) {
      const pieces = beats.slice(0, at + 1).flatMap((each) =>
        [...each.children].filter((piece) => piece.dataset.block === block.dataset.block));
      block.replaceChildren(pieces.at(-1)?.content.cloneNode(true) ?? "");
    }
    story.querySelector(".now")?.classList.remove("now");
    beat.classList.add("now");
    story.scrollTop = beat.offsetTop - story.clientHeight / 2;
    current.textContent = beat.firstElementChild.textContent.replace(/\s+/g, " ").trim();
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
  controls.hidden = false;
  show(beats.length - 1);
}

document.querySelectorAll(".chapter").forEach(scrubbable);
