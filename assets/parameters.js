// Writes to the address the controls that controls.py joins to a parameter.
(() => {
  const set = (id, props) => dash_clientside.set_props(id, props);

  function say(text) {
    const props = { children: text, className: "notice warning", role: "alert" };
    set("message", { children: text && { namespace: "dash_html_components", type: "P", props } });
  }

  // A comma is a decimal mark, unless it sets off thousands.
  const typedNumber = (text) => Number(text.replace(/,(?=\d{3}\b)|%$/g, "").replace(",", "."));

  function refusal(number, { low, high, whole }) {
    const inRange = number >= (low ?? -Infinity) && number <= (high ?? Infinity);
    if (inRange && Number.isFinite(number) && !(whole && number % 1)) return null;
    const ends = `${low === null ? "" : ` from ${low}`}${high === null ? "" : ` up to ${high}`}`;
    return `Type a ${whole ? "whole " : ""}number${ends}.`;
  }

  function write(value, rule) {
    const { value: drawn, label, also, inverted, accepts } = JSON.parse(rule);
    const id = dash_clientside.callback_context.triggered_id;
    // A control never keeps a value that is not in force.
    const restore = (why) => {
      if (why) say(`“${label}” was not changed. ${why}`);
      restored = id.parameter;
      set(id, { value: drawn });
    };
    const wasRestored = restored === id.parameter && String(value) === String(drawn);
    restored = null;
    if (wasRestored) return;

    if (accepts) {
      value = value.trim() ? typedNumber(value.trim()) : null;
      const why = value !== null && refusal(value, accepts);
      if (why) return restore(why);
    }
    if (inverted.length && !value.length) return restore("At least one must stay on.");
    if (inverted.length) value = inverted.filter((option) => !value.includes(option));
    const now = new URLSearchParams(location.search);
    const same = value === null ? !now.has(id.parameter) : now.get(id.parameter) === String(value);
    if (accepts && same) return restore();
    say(null);
    speeddash.go({ ...also, [id.parameter]: value });
  }

  let restored;
  const parameters = { write: (value, rule) => write(value, rule) ?? dash_clientside.no_update };
  window.dash_clientside = { ...window.dash_clientside, parameters };
})();
