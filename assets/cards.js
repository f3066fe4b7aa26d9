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

  const watch = () => document.querySelectorAll(".place:empty").forEach((place) => inSight.observe(place));
  new MutationObserver(watch).observe(document.body, { childList: true, subtree: true });

  addEventListener("click", ({ target }) => {
    const key = target.closest("[data-picture]")?.dataset.picture;
    const chart = key && document.querySelector(`#chart-${key} .js-plotly-plot`);
    if (!chart) return;
    const size = { width: chart.clientWidth, height: chart.clientHeight, scale: 2 };
    Plotly.downloadImage(chart, { ...size, format: "png", filename: key });
  });
})();
