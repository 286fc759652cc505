// The script of the page "Your campaigns". Only sending a backup needs it.
import { rememberHome } from "./home_link.js";

const NO_ANSWER = "That could not be sent. If Campaign Ledger has stopped, start it again.";

rememberHome(new URL("./", location).href);

// After Back, a browser may show the page as it was, without a campaign that has been made since.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

// Return what went wrong, or else go to the page that the server names.
async function sendBackup(form) {
  const [file] = form.elements.file.files;
  const url = `restore?${new URLSearchParams({ name: file.name })}`;
  const response = await fetch(url, { method: "POST", body: file });
  const text = await response.text();
  if (!response.ok) return text;
  location.assign(text);
  return "";
}

document.querySelector("form[data-restores]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const button = form.querySelector("button");
  button.disabled = true;
  const problem = await sendBackup(form).catch(() => NO_ANSWER);
  button.disabled = !problem;
  const alert = Object.assign(form.querySelector("[role=alert]"), { textContent: problem, hidden: !problem });
  alert.scrollIntoView({ block: "center" });
});
