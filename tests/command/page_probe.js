// Appended to a report by report_test.cpp. It writes what the browser laid out into an <output>.
const all = (selector) => [...document.querySelectorAll(selector)];
const inSight = (element) => element.checkVisibility();

// As WCAG defines it.
function luminance(color) {
  const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = color.match(/[\d.]+/g).map((part) => linear(part / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function paperUnder(element) {
  const color = getComputedStyle(element).backgroundColor;
  return color.startsWith("rgba") ? paperUnder(element.parentElement) : luminance(color);
}

function contrast(element) {
  const both = [luminance(getComputedStyle(element).color), paperUnder(element)];
  return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
}

const rows = all("#cases tbody tr");
const seen = {
  title: document.title,
  paper: paperUnder(document.body),
  causeBottom: document.querySelector("header .cause").getBoundingClientRect().bottom,
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  leastContrast: Math.min(...all("h1, p, td, th, summary, .badge, .faint").filter(inSight).map(contrast)),
  rows: rows.length,
  rowsInSight: rows.filter(inSight).length,
  requests: performance.getEntriesByType("resource").length + all("[src], [href]").length,
  badgesWithoutSymbol: all(".badge.slower").filter((badge) => !badge.textContent.startsWith("▲")).length,
  foreignElements: all("img, code *, h1 *").length,
};
const finder = document.getElementById("find");
if (finder) {
  finder.value = "777d";
  finder.dispatchEvent(new Event("input"));
  seen.rowsFound = rows.filter(inSight).length;
}
document.body.appendChild(document.createElement("output")).textContent = JSON.stringify(seen);
