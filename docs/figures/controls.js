// The native inputs and the readouts that figures share.

export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** The parts of a figure, top to bottom. */
export function layout(box, instructions) {
  add(box, "p", { className: "instructions", textContent: instructions });
  const [charts, controls] = ["charts", "controls"].map((className) => add(box, "div", { className }));
  const readout = add(box, "p", { className: "readout", role: "status" });
  const report = (values, remark = "") => {
    readout.replaceChildren();
    for (const [name, value] of Object.entries(values)) {
      const shown = add(add(readout, "span", { textContent: `${name} ` }), "b", { textContent: value });
      shown.dataset.name = name;
    }
    if (remark) add(readout, "span", { textContent: remark });
  };
  return { charts, controls, report };
}

export function slider(parent, name, settings, oninput) {
  const label = add(parent, "label", { className: "slider", textContent: name });
  const input = add(label, "input", { type: "range", ...settings, oninput });
  input.value = settings.value; // Set last, since the limits and the step constrain it.
  return input;
}

export function toggle(parent, name, onchange) {
  const label = add(parent, "label");
  const input = add(label, "input", { type: "checkbox", role: "switch", onchange });
  label.append(name);
  return input;
}

export const button = (parent, textContent, onclick) => add(parent, "button", { type: "button", textContent, onclick });

export const fixed = (value, places = 2) => value.toFixed(places).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
