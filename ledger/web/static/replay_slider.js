// Runs the slider of each chapter of a replay. web/replay_frames.py describes the frames.
//
// An exported recap has this file inside it, so it must import nothing.
const PLAY_INTERVAL_MS = 1100;

// `encoded` has this chapter's frames, and `htmlLines` has the lines that all the chapters share.
function setUpChapter(chapter, encoded, htmlLines) {
  const controls = chapter.querySelector(".controls");
  const playButton = controls.querySelector("[data-play]");
  const slider = controls.querySelector("input");
  const caption = controls.querySelector(".current");
  const auditLink = controls.querySelector("a"); // An exported recap has none.
  const entryList = chapter.querySelector(".story");
  const entries = [...entryList.children];
  const lastIndex = entries.length - 1;
  const blocks = [...chapter.querySelectorAll(".stage > [data-block]")];
  let playTimer = null;

  // Draw the table after an entry, by applying every edit from the start of the chapter.
  function drawTable(index) {
    const lineNumbersByBlock = encoded.blocks.map(() => []);
    const edits = encoded.frames.slice(0, index + 1).flat();
    for (const [blockIndex, ...spliceArguments] of edits) {
      lineNumbersByBlock[blockIndex].splice(...spliceArguments);
    }
    for (const block of blocks) {
      const lineNumbers = lineNumbersByBlock[encoded.blocks.indexOf(block.dataset.block)];
      block.innerHTML = lineNumbers.map((number) => htmlLines[number]).join("");
    }
  }

  function showEntry(index) {
    const entry = entries[index];
    slider.value = index;
    drawTable(index);
    entryList.querySelector(".selected")?.classList.remove("selected");
    entry.classList.add("selected");
    entryList.scrollTop = entry.offsetTop - entryList.clientHeight / 2;
    caption.replaceChildren(...entry.firstElementChild.cloneNode(true).childNodes);
    slider.setAttribute("aria-valuetext", entry.textContent.replace(/\s+/g, " ").trim());
    if (auditLink) auditLink.href = `audit?entry=${entry.dataset.entry}`;
    for (const link of document.querySelectorAll("[data-keeps-place]")) link.hash = `at-${entry.dataset.entry}`;
    for (const cursor of chapter.querySelectorAll(".cursor")) {
      cursor.setAttribute("transform", `translate(${index})`);
    }
  }

  function pause() {
    clearInterval(playTimer);
    playTimer = null;
    playButton.textContent = "Play";
  }

  function play() {
    if (slider.valueAsNumber === lastIndex) showEntry(0);
    playButton.textContent = "Pause";
    playTimer = setInterval(() => {
      if (slider.valueAsNumber < lastIndex) showEntry(slider.valueAsNumber + 1);
      else pause();
    }, PLAY_INTERVAL_MS);
  }

  function jumpTo(index) {
    pause();
    showEntry(Math.max(0, Math.min(lastIndex, index)));
  }

  // The URL's fragment, such as #at-41, names the entry to show.
  function jumpToEntryInUrl() {
    const number = Number(location.hash.replace("#at-", ""));
    if (!number) return;
    // That entry may have been struck since, so take the first one from there on.
    const index = entries.findIndex((entry) => Number(entry.dataset.entry) >= number);
    jumpTo(index < 0 ? lastIndex : index);
  }

  playButton.addEventListener("click", () => {
    if (playTimer) pause();
    else play();
  });
  slider.addEventListener("input", () => jumpTo(slider.valueAsNumber));
  for (const button of controls.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => jumpTo(slider.valueAsNumber + Number(button.dataset.step)));
  }
  entryList.addEventListener("click", (event) => {
    const index = entries.indexOf(event.target.closest("li"));
    if (index >= 0) jumpTo(index);
  });
  for (const plot of chapter.querySelectorAll(".chart .row svg")) {
    plot.addEventListener("click", (event) => {
      const { left, width } = plot.getBoundingClientRect();
      const fractionAcross = (event.clientX - left) / width;
      jumpTo(Math.floor(fractionAcross * entries.length));
    });
  }
  controls.hidden = false;
  // In a file, the recap above has told the story already, so the table shows how it ended.
  showEntry(auditLink ? 0 : lastIndex);

  if (auditLink) {
    auditLink.addEventListener("click", () => {
      pause();
      // A ruling in the audit reloads the page, which should then come back to this entry.
      history.replaceState(null, "", `#at-${entries[slider.valueAsNumber].dataset.entry}`);
    });
    addEventListener("hashchange", jumpToEntryInUrl);
    jumpToEntryInUrl();
  }
}

const htmlLines = [];
for (const chapter of document.querySelectorAll(".chapter")) {
  const encoded = JSON.parse(chapter.querySelector("script").textContent);
  for (const line of encoded.lines) htmlLines.push(line);
  // A long recap has many chapters, so each is set up only when it is first opened.
  const setUp = () => setUpChapter(chapter, encoded, htmlLines);
  const closedSection = chapter.closest("details:not([open])");
  if (closedSection) closedSection.addEventListener("toggle", setUp, { once: true });
  else setUp();
}
