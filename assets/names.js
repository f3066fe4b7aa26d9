// Dash's controls take no name for a screen reader, so each is given that of its field.
(() => {
  const all = (selector) => document.querySelectorAll(`[data-rule] :is(${selector})`);

  function name() {
    for (const control of all('input:not(label input), textarea, [role="slider"], [role="dialog"]')) {
      control.ariaLabel = control.closest("[data-rule]").ariaLabel;
      control.ariaHidden = null;
    }
    // Inside a list box, checkboxes and radio buttons are hidden from a screen reader.
    for (const part of all('[role="listbox"], [role="option"]')) part.role = part.ariaSelected = null;
  }
  new MutationObserver(name).observe(document.body, { childList: true, subtree: true });
})();
