// The way back from a table to the page "Your campaigns". Its address is kept in the tab that
// opened it, so that no campaign's link can lead anyone else to the GM's other campaigns.
const KEY = "home";

export function rememberHome(url) {
  try {
    sessionStorage.setItem(KEY, url);
  } catch {
    // The browser's Back button still works where storage is turned off.
  }
}

function recallHome() {
  try {
    return sessionStorage.getItem(KEY);
  } catch {
    return null;
  }
}

export function showHomeLinks() {
  const url = recallHome();
  if (!url) return;
  for (const link of document.querySelectorAll("a[data-home]")) {
    link.href = url;
    link.hidden = false;
  }
}
