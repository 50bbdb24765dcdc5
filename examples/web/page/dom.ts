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

export function say(selector: string, text = ""): void {
  element(selector).textContent = text;
}

/** Shows an error from the library as a sentence. With no error, clears the element. */
export function complain(selector: string, error?: string): void {
  say(selector, error && `${error.charAt(0).toUpperCase()}${error.slice(1)}.`);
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

export function fieldsOf(form: HTMLFormElement): Fields {
  const held = (field: HTMLInputElement): string =>
    field.type === "checkbox" && !field.checked ? "" : field.value;
  return Object.fromEntries(
    elements<HTMLInputElement>("[name]", form).map((field) => [field.name, held(field)]),
  );
}

/** Sets the fields of a form. A field that is not listed is reset to its default. */
export function fill(form: HTMLFormElement, fields: Fields): void {
  for (const field of elements<HTMLInputElement>("[name]", form)) {
    const first = field instanceof HTMLSelectElement ? field.options[0]?.value : field.defaultValue;
    const value = fields[field.name] ?? (field.type === "checkbox" ? "" : (first ?? ""));
    if (field.type === "checkbox") field.checked = value !== "";
    else if (field.value !== value) field.value = value;
  }
}
