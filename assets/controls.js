// The browser's own controls as Dash components; controls.py has their Python side.
(() => {
  const { createElement: h, useEffect, useRef, useState } = React;

  // A control answers at once, and follows the server whenever that says something new.
  function useDraft(value) {
    const [draft, setDraft] = useState(value);
    useEffect(() => setDraft(value), [JSON.stringify(value)]);
    return [draft, setDraft];
  }

  function commit({ name, resets = [], setProps }, value, replace = false) {
    const cleared = Object.fromEntries(resets.map((other) => [other, null]));
    if (name) speeddash.go({ ...cleared, [name]: value }, replace);
    else setProps({ value });
  }

  const identity = ({ id, label }) => ({
    id: id && dash_component_api.stringifyId(id),
    "aria-label": label,
  });

  speeddash.Select = (props) => {
    const [value, setValue] = useDraft(props.value ?? "");
    const onChange = ({ target }) => {
      const [chosen] = props.options[target.selectedIndex];
      setValue(chosen);
      commit(props, chosen);
    };
    const options = props.options.map(([key, text]) => h("option", { key, value: key }, text));
    return h("select", { ...identity(props), value, onChange }, options);
  };

  speeddash.Entry = (props) => {
    const { type = "text", min, max, step, placeholder, maxLength } = props;
    const [text, setText] = useDraft(String(props.value ?? props.text ?? ""));
    const input = useRef();
    // React's onChange fires on every key; the browser's own waits for Enter or for leaving.
    useEffect(() => {
      input.current.onchange = ({ target }) => {
        if (!target.reportValidity()) return;
        const value = type === "number" ? target.valueAsNumber : target.value.trim();
        commit(props, type === "number" && target.value === "" ? null : value);
      };
    });
    return h("input", {
      ...identity(props),
      ...{ type, min, max, step, placeholder, maxLength, ref: input, value: text },
      autoComplete: "off",
      onChange: ({ target }) => setText(target.value),
    });
  };

  // An option is [value, text, colour]. With `inverted`, the value lists those that are off.
  speeddash.Toggles = (props) => {
    const [value, setValue] = useDraft(props.value);
    const several = Array.isArray(value);
    const buttons = props.options.map(([key, text, color]) => {
      const listed = several ? value.includes(key) : value === key;
      const onClick = () => {
        const next = !several ? key : listed ? value.filter((v) => v !== key) : [...value, key];
        if (props.inverted && next.length === props.options.length) return;
        setValue(next);
        commit(props, next);
      };
      return h(
        "button",
        { key, onClick, title: text, "aria-pressed": listed !== Boolean(props.inverted) },
        color && h("i", { className: "swatch", style: { color } }),
        h("span", null, text),
      );
    });
    const className = several ? "chips" : "segments";
    return h("div", { ...identity(props), role: "group", className }, buttons);
  };
})();
