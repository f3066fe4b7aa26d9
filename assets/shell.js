// What the frame around the views does without the server: theme, progress, menus.
(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const narrow = matchMedia("(max-width: 700px)");
  const set = (id, props) => dash_clientside.set_props(id, props);
  let webgl;

  function browser(search) {
    root.dataset.theme = localStorage.theme ?? (system.matches ? "dark" : "light");
    // Asking for a context takes a while, so it waits until a surface is wanted.
    if (/[?&](view=who|slide=)/.test(search)) {
      webgl ??= Boolean(document.createElement("canvas").getContext("webgl"));
    }
    return { dark: root.dataset.theme === "dark", webgl: webgl ?? true, narrow: narrow.matches };
  }
  const redraw = () => set("redraw", { data: Date.now() });
  browser("");
  for (const query of [system, narrow]) query.addEventListener("change", redraw);

  addEventListener("click", ({ target }) => {
    if (target.closest("#theme")) {
      localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
      redraw();
    }
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (!menu.contains(target) || target.closest("a, .menu > div button")) menu.open = false;
    }
  });
  addEventListener("keydown", ({ key }) => {
    const menu = key === "Escape" && document.querySelector(".menu[open]");
    if (!menu) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });

  // A click that leads to another view often removes the element that had the focus.
  function keepFocus() {
    const next = document.querySelector('[aria-current="page"]') ?? document.querySelector("main");
    if (document.activeElement === document.body) next.focus({ preventScroll: true });
  }

  let place, lastAsked;
  window.dash_clientside = window.dash_clientside || {};
  dash_clientside.shell = {
    ask(search, stamp) {
      search ??= location.search;
      const asked = { ...browser(search), search };
      const key = JSON.stringify([asked, stamp]);
      if (key === lastAsked) return dash_clientside.no_update;
      lastAsked = key;
      root.dataset.drawing = "";
      return asked;
    },

    redraw,

    drawn(shown) {
      delete root.dataset.drawing;
      document.title = shown.title;
      if (place !== undefined && place !== shown.place) {
        scrollTo(0, 0);
        requestAnimationFrame(keepFocus);
        set("message", { children: null });
        set("upload-state", { className: "status idle" });
      }
      place = shown.place;
      root.dataset.screen = shown.kind;
      document.getElementById("view").inert = Boolean(shown.stale);
      speeddash.presenting(shown.slides);
    },

    fit(status) {
      const { state = "idle", text = "", share = 0 } = status ?? {};
      return [`status ${state}`, text, share ? String(share) : null];
    },

    engine: (text) => [text, !text],

    upload({ share, error, study }) {
      if (study === new URLSearchParams(location.search).get("study")) redraw();
      else if (study) speeddash.open(`?study=${study}&view=data`);
      const state = error ? "failed" : study ? "idle" : "running";
      const text = share < 1 ? `Uploading… ${Math.round(100 * share)}%` : "Reading the file…";
      return [`status ${state}`, error ?? text, share < 1 ? String(share) : null];
    },
  };
})();
