// The address holds all that is on show, and the server draws what it says.
window.speeddash = window.speeddash || {};

// The uses of controls that the server has yet to hear of. Only they change what a study saves.
speeddash.moves = [];

speeddash.open = (search, replace = false) => {
  if (search === location.search) return;
  history[replace ? "replaceState" : "pushState"](null, "", location.pathname + search);
  speeddash.draw();
};

speeddash.move = (search, replace = false) => {
  speeddash.moves.push([location.search, search]);
  speeddash.open(search, replace);
};

// As in address.py: null removes a parameter, and an empty list keeps it as "none of them".
speeddash.go = (changes, replace = false) => {
  const query = new URLSearchParams(location.search);
  for (const [name, change] of Object.entries(changes)) {
    query.delete(name);
    if (change === null) continue;
    const values = [change].flat();
    for (const value of values.length ? values : [""]) query.append(name, value);
  }
  const now = new URLSearchParams(location.search);
  const sorted = (parameters) => (parameters.sort(), String(parameters));
  if (sorted(new URLSearchParams(query)) !== sorted(now)) speeddash.move(`?${query}`, replace);
};

addEventListener("popstate", () => speeddash.draw());

addEventListener("click", (event) => {
  const target = event.target.closest('[data-go], a[href^="?"]');
  const newTab = target?.href && (event.ctrlKey || event.metaKey || event.shiftKey);
  if (!target || newTab) return;
  event.preventDefault();
  if (target.dataset.go) speeddash.go(JSON.parse(target.dataset.go));
  else speeddash.open(target.search);
});
