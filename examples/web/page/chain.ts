// The form under "Any chain": its text, its examples and its settings.
import { groupNodes } from "./controls";
import { button, changedFields, element, type Fields, fill, say } from "./dom";
import { keepTyped } from "./edits";
import { EXAMPLES } from "./examples";
import type { Control } from "./protocol";
import type { Store } from "./state";

const form = element<HTMLFormElement>("#chain");
const text = element<HTMLTextAreaElement>("[name=steps]", form);
const settings = element("#chain-settings");

/** Whether the settings are exactly those of some example. */
function hasExampleSettings(): boolean {
  const sorted = (fields: Fields): string => JSON.stringify(Object.entries(fields).toSorted());
  const present = sorted(changedFields(settings));
  return Object.values(EXAMPLES).some(({ steps: _, ...own }) => sorted(own) === present);
}

export function startChain(store: Store, controls: Control[]): void {
  /** Replaces the form's contents. Back returns to what was there. */
  function replace(fields: Fields): void {
    store.push({});
    fill(form, fields);
    form.dispatchEvent(new Event("input"));
  }
  settings.append(...groupNodes(controls));
  text.defaultValue = Object.values(EXAMPLES)[0]?.steps ?? "";
  for (const [name, fields] of Object.entries(EXAMPLES)) {
    element("#examples").append(button(name, () => replace(fields)));
  }
  element("#in-use button").addEventListener("click", () => {
    replace({ steps: text.value });
    text.focus();
  });
  // An example's settings belong to its chain, so they go when the whole text is replaced.
  text.addEventListener("beforeinput", () => {
    const isAllSelected = text.selectionEnd - text.selectionStart === text.value.length;
    if (isAllSelected && hasExampleSettings()) fill(form, { steps: text.value });
  });
  keepTyped(store, form);
  store.watch(() => {
    const given = changedFields(settings);
    const labels = controls.filter(({ name }) => name in given).map(({ label }) => label);
    element("#in-use").hidden = labels.length === 0;
    say("#in-use span", `In use: ${labels.join(", ")}.`);
  });
}
