// Small DOM helpers. Text is always inserted as text, never as HTML.

/** Finds an element of `index.html`, and throws if it is missing. */
export function element<Kind extends Element = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): Kind {
  const found = within.querySelector<Kind>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function elements<Kind extends Element = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): Kind[] {
  return [...within.querySelectorAll<Kind>(selector)];
}

export function made<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

export function button(text: string, press: () => void): HTMLButtonElement {
  const node = made("button", text);
  node.type = "button";
  node.addEventListener("click", press);
  return node;
}

/** Gives an element these children, and keeps each old child that is the same, which the browser need not redraw. */
export function renew(parent: Element, children: Element[]): void {
  const old = [...parent.children];
  for (const [index, child] of children.entries()) {
    if (!old[index]) parent.append(child);
    else if (!old[index].isEqualNode(child)) old[index].replaceWith(child);
  }
  for (const extra of old.slice(children.length)) extra.remove();
}

export function say(selector: string, text = ""): void {
  element(selector).textContent = text;
}

/** Turns a message from the library into a sentence. */
export function sentence(message: string): string {
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}

/** Shows the outcome of an action, and scrolls to it if it is out of view. */
export function announce(selector: string, text = ""): void {
  say(selector, text);
  if (text) element(selector).scrollIntoView({ block: "nearest" });
}

/** Shows an error from the library. With no error, clears the element. */
export function complain(selector: string, error?: string): void {
  announce(selector, error && sentence(error));
}

export function shape(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElement {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, `${value}`);
  node.append(...children);
  return node;
}

/** Gives a node the colour of a player, which the style sheet uses as `--colour`. */
export function coloured<Kind extends ElementCSSInlineStyle>(node: Kind, player: number | null): Kind {
  node.style.setProperty("--colour", player === null ? null : `var(--player-${player})`);
  return node;
}

export function download(name: string, type: string, text: string): void {
  const link = made("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The value of each named field of a form. An unticked checkbox has the empty string. */
export type Fields = Record<string, string>;

export function fieldsOf(form: Element): Fields {
  const held = (field: HTMLInputElement): string =>
    field.type === "checkbox" && !field.checked ? "" : field.value;
  return Object.fromEntries(
    elements<HTMLInputElement>("[name]", form).map((field) => [field.name, held(field)]),
  );
}

function defaultOf(field: HTMLInputElement | HTMLSelectElement): string {
  if (field instanceof HTMLSelectElement) return field.options[0]?.value ?? "";
  return field.type === "checkbox" ? "" : field.defaultValue;
}

/** The fields whose values are not their defaults. */
export function changedFields(within: Element): Fields {
  const values = fieldsOf(within);
  const fields = elements<HTMLInputElement>("[name]", within);
  const changed = fields.filter((field) => values[field.name] !== defaultOf(field));
  return Object.fromEntries(changed.map(({ name }) => [name, values[name] ?? ""]));
}

/** Opens each folded group in which a field is set, so that no setting is hidden. */
export function unfoldChanged(form: HTMLFormElement): void {
  for (const group of elements<HTMLDetailsElement>("details", form)) {
    if (Object.keys(changedFields(group)).length > 0) group.open = true;
  }
}

/** Sets the fields of a form. A field that is not listed is reset to its default. */
export function fill(form: HTMLFormElement, fields: Fields): void {
  for (const field of elements<HTMLInputElement>("[name]", form)) {
    const value = fields[field.name] ?? defaultOf(field);
    if (field.type === "checkbox") field.checked = value !== "";
    else if (field.value !== value) field.value = value;
  }
}
