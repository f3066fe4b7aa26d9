// Full screen and the keys that turn slides. The slide on show is part of the address.
(() => {
  let slides = 0;

  // Labels and reasons can be of any length, so a table or a list shrinks until it fits.
  function fit() {
    const stage = document.querySelector(".stage");
    for (let size = 100; stage?.firstElementChild && size >= 30; size -= 4) {
      stage.style.fontSize = `${size}%`;
      const { offsetHeight, offsetWidth } = stage.firstElementChild;
      if (offsetHeight <= stage.clientHeight && offsetWidth <= stage.clientWidth) break;
    }
  }

  speeddash.presenting = (count) => {
    if (slides && !count) {
      if (document.fullscreenElement) document.exitFullscreen();
      requestAnimationFrame(() => document.getElementById("present")?.focus());
    }
    slides = count;
    requestAnimationFrame(() => {
      fit();
      refocus();
    });
  };

  // Moving a slide redraws its row, and the keyboard stays on the button that moved it.
  let pressed;
  function refocus() {
    if (document.activeElement !== document.body) return;
    const buttons = [...document.querySelectorAll(".arranging li button")];
    const same = buttons.find((button) => pressed && button.ariaLabel === pressed);
    (same ?? buttons.find((button) => button.ariaCurrent === "true"))?.focus();
  }

  function resize() {
    const zoom = Math.min(innerWidth / 1280, innerHeight / 720);
    document.documentElement.style.setProperty("--zoom", zoom);
    fit();
  }
  addEventListener("resize", resize);
  resize();

  const leave = () => speeddash.go({ slide: null, arrange: null });

  function turn(step) {
    const now = Math.min(Number(new URLSearchParams(location.search).get("slide")) || 1, slides);
    speeddash.go({ slide: Math.min(Math.max(now + step, 1), slides) }, true);
  }

  addEventListener("click", ({ target, detail }) => {
    // Where full screen is refused, the slides still fill the window.
    if (target.closest("#present")) document.documentElement.requestFullscreen?.().catch(() => {});
    pressed = target.closest("button")?.ariaLabel;
    const button = target.closest("[data-turn]");
    if (button) turn(Number(button.dataset.turn));
    // After a click of the mouse, the space bar goes forward whichever button that was.
    if (detail) button?.blur();
  });

  const FORWARD = ["ArrowRight", "ArrowDown", "PageDown", " "];
  const BACK = ["ArrowLeft", "ArrowUp", "PageUp"];
  function step({ key, shiftKey }) {
    if (BACK.includes(key) || (key === " " && shiftKey)) return -1;
    return FORWARD.includes(key) ? 1 : { End: Infinity, Home: -Infinity }[key];
  }

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!slides || event.altKey || event.ctrlKey || event.metaKey) return;
    const typing = target.matches("input") && !key.startsWith("Page");
    const pressing = key === " " && target.matches(".view :is(button, summary)");
    if (key === "Escape") leave();
    // After Enter in the tolerance, the arrows turn slides again.
    else if (typing && key === "Enter" && target.closest(".slide")) target.blur();
    else if (!typing && !pressing && step(event)) {
      event.preventDefault();
      turn(step(event));
    }
  });

  // In full screen the browser keeps Escape to itself.
  document.addEventListener("fullscreenchange", () => {
    if (slides && !document.fullscreenElement) leave();
  });
})();
