// Updates the page in place, so that it keeps its focus and scroll position, and no tap goes astray.

// Nobody can aim at a control this soon after it appears, so such a tap was meant for something else.
const IGNORE_TAPS_MS = 500;
const CONTROLS = "[data-tap], [data-open]";
// The page's scripts or its user set these attributes, except on a link, where the server does.
const CLIENT_ATTRIBUTES = new Set(["style", "open", "aria-busy", "aria-current"]);

const ignoreTapsTimers = new WeakMap();

export function parseHtml(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

// Make the children of `parent` the same as those of `wanted`, reusing existing nodes where it can.
export function patchChildren(parent, wanted) {
  // The children before this one have been dealt with.
  let cursor = parent.firstChild;
  for (const wantedChild of [...wanted.childNodes]) {
    const existing = findReusableNode(parent, cursor, wantedChild);
    if (existing) {
      removeSiblings(cursor, existing);
      cursor = existing.nextSibling;
      patchNode(existing, wantedChild);
    } else {
      parent.insertBefore(wantedChild, cursor);
    }
  }
  removeSiblings(cursor, null);
}

// A node that has an id is matched by that id. Any other node is matched by its position.
function findReusableNode(parent, cursor, wanted) {
  let candidate = null;
  if (wanted.id) candidate = [...parent.children].find((child) => child.id === wanted.id);
  else if (!cursor?.id) candidate = cursor;
  return candidate?.nodeName === wanted.nodeName ? candidate : null;
}

// Remove `first` and the siblings after it, up to but not including `end`.
function removeSiblings(first, end) {
  let node = first;
  while (node !== end) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
}

function patchNode(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (wanted.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  for (const { name } of [...node.attributes]) {
    const isClients = CLIENT_ATTRIBUTES.has(name) && !node.matches("a[href]");
    if (!isClients && !wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patchChildren(node, wanted);
}

export function ignoreTapsBriefly(element) {
  element.style.pointerEvents = "none";
  clearTimeout(ignoreTapsTimers.get(element));
  const timer = setTimeout(() => (element.style.pointerEvents = ""), IGNORE_TAPS_MS);
  ignoreTapsTimers.set(element, timer);
}

function allControls() {
  return [...document.querySelectorAll(CONTROLS)];
}

// Return a text that changes if a control moves, or if another command takes its place.
function placementOf(control) {
  // A track's two buttons trade boxes as it fills, so only the track's own position counts.
  const track = control.closest(".boxes");
  const { x, y } = (track ?? control).getBoundingClientRect();
  const command = track ? "" : (control.dataset.open ?? control.dataset.tap);
  return `${command} ${Math.round(x)} ${Math.round(y)}`;
}

// Call `change`, which alters the page, without letting a tap or a key land on the wrong command.
// A control that it adds or moves ignores taps for a moment, and the focus stays on its command.
export function changeWithoutStrayInput(change) {
  const oldPlacements = new Set(allControls().map(placementOf));
  const focused = document.activeElement;
  const focusedCommand = focused?.dataset?.tap;
  const focusedGroup = focused?.closest(".boxes, .group, .rolls, #due");
  change();
  const newOrMoved = allControls().filter((control) => !oldPlacements.has(placementOf(control)));
  newOrMoved.forEach(ignoreTapsBriefly);
  const isFocusUnchanged = focused?.isConnected && focused.dataset?.tap === focusedCommand;
  if (focusedCommand && !isFocusUnchanged) moveFocus(focused, focusedCommand, focusedGroup);
}

// Focus a visible button that has this command, or else the group that it was in, or else nothing.
function moveFocus(oldButton, command, group) {
  const button = allControls().find((control) => control.dataset.tap === command && control.offsetParent);
  if (button) {
    button.focus({ preventScroll: true });
  } else if (group?.isConnected) {
    group.tabIndex = -1;
    group.focus({ preventScroll: true });
  } else {
    oldButton.blur();
  }
}
