// What a card does in the browser: it draws its chart or table once that comes into sight, and
// saves its picture.
(() => {
  const inSight = new IntersectionObserver(
    (places) => {
      for (const { target } of places.filter((place) => place.isIntersecting)) {
        inSight.unobserve(target);
        if (target.hasChildNodes()) continue;
        dash_clientside.set_props(target.id, { children: JSON.parse(target.dataset.content) });
      }
    },
    { rootMargin: "100px" },
  );

  // A first surface takes far longer than the next, so one is drawn unseen while a verdict is read.
  const READING = 2000;
  const SURFACE = { type: "surface", z: [[0, 1], [1, 0]] };
  const warm = () => window.Plotly?.newPlot(document.createElement("div"), [SURFACE]).then(Plotly.purge);
  let warmed;

  function watch() {
    for (const place of document.querySelectorAll(".place:empty")) inSight.observe(place);
    warmed ||= document.querySelector(".condition:is(.good, .bad, .unsure)") && setTimeout(warm, READING);
  }
  new MutationObserver(watch).observe(document.body, { childList: true, subtree: true });

  addEventListener("click", ({ target }) => {
    const key = target.closest("[data-picture]")?.dataset.picture;
    const chart = key && document.querySelector(`#chart-${key} .js-plotly-plot`);
    if (!chart) return;
    const size = { width: chart.clientWidth, height: chart.clientHeight, scale: 2 };
    Plotly.downloadImage(chart, { ...size, format: "png", filename: key });
  });
})();
