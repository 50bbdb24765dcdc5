// Builds the controls for a report's settings and sections from the library's own declarations.
import { made } from "./dom";
import type { Control } from "./protocol";

export function controlNode({ name, label, help, kind, example }: Control): HTMLElement {
  const field = kind === "table" ? made("textarea") : made("input");
  const node = kind === "switch" ? made("label", field, label) : made("label", label, field);
  field.name = name;
  field.spellcheck = false;
  field.placeholder = example;
  field.setAttribute("aria-description", help);
  node.dataset.help = help;
  if (kind === "switch") field.setAttribute("type", "checkbox");
  node.className = { switch: "check", table: "wide", text: "" }[kind];
  return node;
}

/** One folding group of controls for each heading. The first two groups start open. */
export function groupNodes(controls: Control[]): HTMLElement[] {
  const headings = [...new Set(controls.map(({ group }) => group))];
  return headings.map((heading, index) => {
    const fields = made("div", ...controls.filter(({ group }) => group === heading).map(controlNode));
    const node = made("details", made("summary", heading), fields);
    fields.className = "fields";
    node.open = index < 2;
    return node;
  });
}
