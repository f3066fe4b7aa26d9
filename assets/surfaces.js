// The 3-D surfaces: the first is drawn ahead of need, and each stays as it was turned.
(() => {
  // A first surface takes far longer than the next, so one is drawn unseen while a verdict is read.
  const READING = 2000;
  const FLAT = { type: "surface", z: [[0, 1], [1, 0]] };
  const warm = () => window.Plotly?.newPlot(document.createElement("div"), [FLAT]).then(Plotly.purge);
  let warmed;

  // Plotly keeps a zoom across the figures of one revision, but loses a camera.
  const followed = new WeakSet();
  function keepCamera(chart) {
    let camera, revision;
    followed.add(chart);
    chart.on("plotly_relayout", (change) => {
      if (change["scene.camera"]) [camera, revision] = [change["scene.camera"], chart.layout.uirevision];
    });
    chart.on("plotly_react", () => {
      const lost = JSON.stringify(chart.layout.scene?.camera?.eye) !== JSON.stringify(camera?.eye);
      if (camera && chart.layout.scene && lost && revision === chart.layout.uirevision) {
        Plotly.relayout(chart, { "scene.camera": camera });
      }
    });
  }

  function watch() {
    warmed ||= document.querySelector(".condition:is(.good, .bad, .unsure)") && setTimeout(warm, READING);
    for (const chart of document.querySelectorAll(".chart .js-plotly-plot:has(canvas)")) {
      if (!followed.has(chart)) keepCamera(chart);
    }
  }
  new MutationObserver(watch).observe(document.body, { childList: true, subtree: true });
})();
