// Changes the page in place, so that the focus, the scroll and a finger's target all survive.

// Nobody can aim at something this soon after it appears, so such a tap was meant for what was there.
const ARRIVAL_MS = 500;
const CONTROLS = "[data-tap], [data-open]";
// What the page or its user sets, and the server does not.
const OWN = new Set(["style", "open", "aria-busy"]);
const waking = new WeakMap();

export function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

export function morph(old, fresh) {
  let at = old.firstChild;
  for (const node of [...fresh.childNodes]) {
    const twin = node.id ? [...old.children].find((each) => each.id === node.id) : at?.id ? null : at;
    if (twin?.nodeName !== node.nodeName) {
      old.insertBefore(node, at);
      continue;
    }
    while (at !== twin) {
      at = at.nextSibling;
      at.previousSibling.remove();
    }
    at = twin.nextSibling;
    if (twin.isEqualNode(node)) continue;
    if (!node.attributes) twin.nodeValue = node.nodeValue;
    else {
      for (const { name } of [...twin.attributes]) if (!OWN.has(name) && !node.hasAttribute(name)) twin.removeAttribute(name);
      for (const { name, value } of node.attributes) if (twin.getAttribute(name) !== value) twin.setAttribute(name, value);
      morph(twin, node);
    }
  }
  while (at) {
    const next = at.nextSibling;
    at.remove();
    at = next;
  }
}

export function numb(element) {
  element.style.pointerEvents = "none";
  clearTimeout(waking.get(element));
  waking.set(element, setTimeout(() => (element.style.pointerEvents = ""), ARRIVAL_MS));
}

// A track's two buttons trade boxes as it fills, so it is the track that must not move.
function spot(control) {
  const track = control.closest(".boxes");
  const { x, y } = (track ?? control).getBoundingClientRect();
  const what = track ? "" : control.dataset.open ?? control.dataset.tap;
  return `${what} ${Math.round(x)} ${Math.round(y)}`;
}

// Whatever the change brings in or moves takes no taps for a moment.
export function steadily(change) {
  const controls = () => [...document.querySelectorAll(CONTROLS)];
  const before = new Set(controls().map(spot));
  const focus = document.activeElement;
  const [meant, near] = [focus?.dataset?.tap, focus?.closest(".boxes, .group, .rolls, #due")];
  change();
  controls().filter((each) => !before.has(spot(each))).forEach(numb);
  if (!meant || (focus.isConnected && focus.dataset.tap === meant)) return;
  // A key that is pressed again must not land on another command.
  const heir = controls().find((each) => each.dataset.tap === meant && each.offsetParent) ?? (near?.isConnected && near);
  if (heir && !heir.matches("button")) heir.tabIndex = -1;
  if (heir) heir.focus({ preventScroll: true });
  else focus.blur();
}
