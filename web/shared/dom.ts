/** A new element. Strings among the children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML'>> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function find<Found extends HTMLElement = HTMLElement>(
  root: ParentNode,
  selector: string,
): Found {
  const found = root.querySelector<Found>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Hides or shows `target`. If it vanishes with the keyboard's focus, `heir` takes that. */
export function setHidden(target: HTMLElement, hidden: boolean, heir: HTMLElement | null): void {
  if (hidden && target.contains(document.activeElement)) heir?.focus();
  target.hidden = hidden;
}

/** Brings the message into view, since a file may be dropped anywhere on the page. */
export function showError(place: HTMLElement, message: string): void {
  place.textContent = message;
  place.scrollIntoView({ block: 'nearest' });
}

/** The value of a named control, or of the chosen one in a group of radio buttons. */
export function valueOf(form: HTMLFormElement, name: string): string {
  return (form.elements.namedItem(name) as HTMLInputElement | RadioNodeList).value;
}

/** Calls `listener` on every edit. Such a form has nothing to submit. */
export function onEdit(form: HTMLFormElement, listener: () => void): void {
  form.addEventListener('input', listener);
  form.addEventListener('submit', (event) => event.preventDefault());
}

/** Buttons that each put their text in `input`. */
export function suggestions(input: HTMLInputElement, texts: string[]): HTMLButtonElement[] {
  return texts.map((text) => {
    const onclick = (): void => {
      input.value = text;
      input.dispatchEvent(new Event('input', { bubbles: true }));
    };
    return element('button', { type: 'button', onclick }, text);
  });
}

/** A horizontal bar, filled to `share`, from 0 to 1. */
export function bar(share: number, className = ''): HTMLElement {
  const made = element('span', { className: `bar ${className}` });
  made.style.setProperty('--share', String(Math.max(0, share) || 0));
  return made;
}
