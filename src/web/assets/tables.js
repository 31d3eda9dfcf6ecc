// A table that is too wide for its place is set closer, or else becomes a card for each row, so that no figure is cut off.

const LAYOUTS = ["snug", "stacked"];

const watcher = new ResizeObserver((entries) => {
  // Changing sizes while they are being reported is an error in some browsers.
  requestAnimationFrame(() => entries.forEach((entry) => fit(entry.target)));
});

/** @type {Set<Element>} */
const watched = new Set();

/** @param {Element} holder */
function fit(holder) {
  holder.classList.remove(...LAYOUTS);
  for (const layout of LAYOUTS) holder.classList.toggle(layout, holder.scrollWidth > holder.clientWidth);
}

/** @param {Element} holder */
function labelCells(holder) {
  const headings = [...holder.querySelectorAll("th")].map((heading) => heading.textContent);
  for (const cell of holder.querySelectorAll("td")) cell.dataset.heading = headings[cell.cellIndex] ?? "";
}

/** @param {Element} page */
export function fitTables(page) {
  for (const holder of watched) {
    if (holder.isConnected) continue;
    watcher.unobserve(holder);
    watched.delete(holder);
  }
  for (const holder of page.querySelectorAll(".report .table")) {
    if (watched.has(holder)) continue;
    // It never scrolls here, so the keyboard need not stop at it.
    holder.removeAttribute("tabindex");
    labelCells(holder);
    fit(holder);
    watcher.observe(holder);
    watched.add(holder);
  }
}
