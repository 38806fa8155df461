// Only one page of rows is ever in the document, so that 100,000 cases stay quick.
const PAGE_ROWS = 100;
const collator = new Intl.Collator("en", { numeric: true });

for (const section of document.querySelectorAll(".listing")) {
  const part = (selector) => section.querySelector(selector);
  const headings = [...section.querySelectorAll("th")];
  const rows = JSON.parse(part("script").textContent);
  let matching = rows;
  let first = 0;

  const show = () => {
    const page = matching.slice(first, first + PAGE_ROWS);
    part("tbody").replaceChildren();
    for (const row of page) {
      const line = part("tbody").insertRow();
      row.forEach((text, column) => {
        Object.assign(line.insertCell(), { textContent: text, className: headings[column].className });
      });
    }
    const last = first + page.length;
    part("output").value = page.length ? `${first + 1} to ${last} of ${matching.length}` : "no match";
    part(".previous").disabled = first === 0;
    part(".next").disabled = last >= matching.length;
    part(".scroll").scrollTop = 0;
  };

  const filter = () => {
    const words = part("input").value.toLowerCase().split(/\s+/).filter(Boolean);
    matching = rows.filter((row) => {
      const text = row.join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    });
    first = 0;
    show();
  };

  const sortBy = (heading, column) => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare =
      heading.className === "number" ? (a, b) => parseFloat(a) - parseFloat(b) : collator.compare;
    // Empty cells go last, in either direction.
    rows.sort(({ [column]: a }, { [column]: b }) => (a && b ? sign * compare(a, b) : !a - !b));
    filter();
  };

  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => sortBy(heading, column));
  });
  part("input").addEventListener("input", filter);
  for (const [button, step] of [[".previous", -PAGE_ROWS], [".next", PAGE_ROWS]]) {
    part(button).addEventListener("click", () => {
      first += step;
      show();
    });
  }
  show();
}
