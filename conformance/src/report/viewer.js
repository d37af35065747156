// Zooms, flips and scrolls the three pictures of each failure together.
for (const failure of document.querySelectorAll(".failure:has(.pane)")) {
  const panes = [...failure.querySelectorAll(".pane")];
  const [reference, actual] = panes.map((pane) => pane.firstElementChild);
  const zoom = failure.querySelector("input");
  const applyZoom = () => {
    for (const pane of panes) {
      pane.firstElementChild.style.width = `${reference.naturalWidth * zoom.value}px`;
      // The first differing pixel stays in the middle.
      pane.scrollLeft = failure.dataset.x * zoom.value - pane.clientWidth / 2;
      pane.scrollTop = failure.dataset.y * zoom.value - pane.clientHeight / 2;
    }
  };
  zoom.addEventListener("input", applyZoom);
  addEventListener("load", applyZoom);

  const sources = { actual: actual.src, reference: reference.src };
  failure.querySelector("button").addEventListener("click", () => {
    actual.alt = actual.alt === "actual" ? "reference" : "actual";
    actual.src = sources[actual.alt];
    panes[1].nextElementSibling.textContent = actual.alt;
  });

  for (const pane of panes) {
    pane.addEventListener("scroll", () => panes.forEach((other) => other.scrollTo(pane.scrollLeft, pane.scrollTop)));
  }
}
