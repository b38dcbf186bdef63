// Comforts only: without them the timeline still zooms, scrolls and changes its core.
for (const timeline of document.querySelectorAll(".timeline")) {
  const scroller = timeline.querySelector(".scroller");
  const track = timeline.querySelector(".track");
  const readout = timeline.querySelector(".readout");
  const zooms = [...timeline.querySelectorAll(".zoom input")];
  const rows = timeline.closest("article").querySelectorAll("tr[data-row]");
  readout.textContent = "Point at a box for its time and source. Double-click to zoom in there.";

  const time = (percent) => (parseFloat(percent) / 100) * track.dataset.extent;
  const highlight = (row) => {
    for (const box of track.querySelectorAll(".lit")) box.classList.remove("lit");
    for (const box of track.querySelectorAll(`[data-row="${row}"]`)) box.classList.add("lit");
    for (const each of rows) each.classList.toggle("lit", each.dataset.row === row);
  };
  track.addEventListener("pointerover", ({ target }) => {
    if (!target.matches(".lane i")) return;
    const summary = document.createElement("b");
    const [start, length] = [target.style.left, target.style.width].map((x) => time(x).toFixed(3));
    summary.textContent = `${target.textContent}: ${length} µs from ${start} µs`;
    const source = rows[target.dataset.row]?.querySelector(".source").cloneNode(true);
    readout.replaceChildren(summary, source ?? "");
    highlight(target.dataset.row);
  });
  for (const row of rows) row.addEventListener("pointerenter", () => highlight(row.dataset.row));

  // A zoom keeps the moment at the left edge, or the one under the pointer, where it is.
  let leftEdge = 0;
  scroller.addEventListener("scroll", () => (leftEdge = scroller.scrollLeft / track.offsetWidth));
  for (const zoom of zooms) {
    zoom.addEventListener("change", () => (scroller.scrollLeft = leftEdge * track.offsetWidth));
  }
  scroller.addEventListener("dblclick", ({ clientX }) => {
    const x = clientX - scroller.getBoundingClientRect().left;
    const moment = (scroller.scrollLeft + x) / track.offsetWidth;
    zooms[Math.min(zooms.findIndex((zoom) => zoom.checked) + 1, zooms.length - 1)].checked = true;
    scroller.scrollLeft = moment * track.offsetWidth - x;
  });
}
