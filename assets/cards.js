// What a card does in the browser: it draws its chart or table once that comes into sight, and
// saves its picture.
(() => {
  const contents = new Map();
  const inSight = new IntersectionObserver(
    (places) => {
      for (const { target } of places.filter((place) => place.isIntersecting)) {
        inSight.unobserve(target);
        dash_clientside.set_props(target.id, { children: contents.get(target.id) });
      }
    },
    { rootMargin: "100px" },
  );

  function watch(waiting) {
    inSight.disconnect();
    contents.clear();
    // The places reach the page a moment after their callback.
    requestAnimationFrame(() => {
      for (const { place, content } of waiting) {
        contents.set(place, content);
        const box = document.getElementById(place);
        if (box) inSight.observe(box);
      }
    });
  }
  window.dash_clientside = { ...window.dash_clientside, cards: { watch } };

  addEventListener("click", ({ target }) => {
    const key = target.closest("[data-picture]")?.dataset.picture;
    const chart = key && document.querySelector(`#chart-${key} .js-plotly-plot`);
    if (!chart) return;
    const size = { width: chart.clientWidth, height: chart.clientHeight, scale: 2 };
    Plotly.downloadImage(chart, { ...size, format: "png", filename: key });
  });
})();
