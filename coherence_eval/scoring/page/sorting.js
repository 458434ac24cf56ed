// Each heading of a sortable table becomes a button. Cells without a value always come last.
for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  for (const heading of headings) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const each of headings) each.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const order = heading.classList.contains("n") ? (a, b) => a - b : byName;
      const keyed = [...body.rows].map((row) => {
        const cell = row.cells[heading.cellIndex];
        return [cell.dataset.value ?? cell.textContent, row];
      });
      keyed.sort(([a], [b]) => (a && b ? sign * order(a, b) : !a - !b));
      for (const [, row] of keyed) body.append(row);
    });
  }
}
