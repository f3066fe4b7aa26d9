// The list of saved studies: its search, and the boxes that rename them.
(() => {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  function search(typed, texts) {
    const words = plain(typed ?? "").split(/\s+/);
    const hidden = texts.map((text) => !words.every((word) => plain(text).includes(word)));
    return [hidden, hidden.includes(false)];
  }

  // Only Enter saves a name, so a box that is opened again starts from the one saved.
  function open({ target }) {
    const box = target.open && target.querySelector?.("[data-name]");
    if (!box) return;
    dash_clientside.set_props({ rename: box.dataset.study }, { value: box.dataset.name });
    box.querySelector("input").focus();
  }
  addEventListener("toggle", open, { capture: true });

  addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.closest("[data-name]")) target.closest(".menu").open = false;
  });

  window.dash_clientside = { ...window.dash_clientside, start: { search } };
})();
