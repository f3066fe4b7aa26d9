// What the frame around the views does without the server: asking for a screen, theme, menus.
(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const narrow = matchMedia("(width < 700px)");
  const set = (id, props) => dash_clientside.set_props(id, props);
  let webgl, place;
  let asked = 0;

  speeddash.editor = crypto.getRandomValues(new Uint32Array(2)).join("-");

  function browser() {
    root.dataset.theme = localStorage.theme ?? (system.matches ? "dark" : "light");
    // Asking for a context takes a while, so it waits until a surface is wanted.
    if (/[?&](view=who|slide=)/.test(location.search)) {
      webgl ??= Boolean(document.createElement("canvas").getContext("webgl"));
    }
    const dark = root.dataset.theme === "dark";
    return { dark, webgl: webgl ?? true, narrow: narrow.matches, editor: speeddash.editor };
  }
  browser();

  speeddash.drawing = () => "drawing" in root.dataset;

  speeddash.draw = () => {
    root.dataset.drawing = "";
    const more = { moves: [...speeddash.moves], halted: speeddash.jobs.halted(), number: ++asked };
    set("asked", { data: { search: location.search, browser: browser(), ...more } });
  };
  for (const medium of [system, narrow]) medium.addEventListener("change", speeddash.draw);

  function drawn(shown) {
    if (shown.number !== asked) return;
    delete root.dataset.drawing;
    speeddash.moves = [];
    if (shown.search) history.replaceState(null, "", location.pathname + shown.search);
    document.title = shown.title;
    if (place !== undefined && place !== shown.place) {
      scrollTo(0, 0);
      requestAnimationFrame(keepFocus);
      set("message", { children: null });
      if (document.querySelector("#transfer-state.failed")) speeddash.status("transfer", {});
    }
    place = shown.place;
    root.dataset.screen = shown.kind;
    document.getElementById("view").inert = Boolean(shown.stale);
    speeddash.presenting(shown.slides);
    speeddash.jobs.want(shown.wants);
  }

  // A click that leads to another view often removes the element that had the focus.
  function keepFocus() {
    const next = document.querySelector('[aria-current="page"]') ?? document.querySelector("main");
    if (document.activeElement === document.body) next.focus({ preventScroll: true });
  }

  const statuses = {};
  speeddash.status = (name, { state = "idle", text = "", share = 0 }) => {
    if (statuses[name] === (statuses[name] = [state, text, share].join())) return;
    set(`${name}-state`, { className: `status ${state}` });
    set(`${name}-text`, { children: text });
    set(`${name}-share`, { value: share ? String(share) : null });
  };

  addEventListener("click", ({ target }) => {
    if (target.closest("#theme")) {
      localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
      speeddash.draw();
    }
    if (target.closest("#transfer-state.failed button")) speeddash.status("transfer", {});
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (!menu.contains(target) || target.closest("a, .menu > div .button")) menu.open = false;
    }
  });
  addEventListener("keydown", ({ key }) => {
    const menu = key === "Escape" && document.querySelector(".menu[open]");
    if (!menu) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });

  function redraw(order) {
    if (order?.search && order.search !== location.search) speeddash.move(order.search);
    else speeddash.draw();
  }
  window.dash_clientside = { ...window.dash_clientside, shell: { drawn, redraw } };
})();
