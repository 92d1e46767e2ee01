// What the visitor typed and chose, kept between visits. A browser may refuse to keep anything.

export function recall(key: string): string | null {
  try {
    return localStorage.getItem(`stridewise.${key}`);
  } catch {
    return null;
  }
}

/** Gives whether the text could be kept. */
export function remember(key: string, text: string): boolean {
  try {
    // Or else an older text would come back in place of one that is too long.
    localStorage.removeItem(`stridewise.${key}`);
    localStorage.setItem(`stridewise.${key}`, text);
    return true;
  } catch {
    return false;
  }
}

export function rememberForm(key: string, form: HTMLFormElement): void {
  for (const [name, value] of new FormData(form)) remember(`${key}.${name}`, String(value));
}

/** Restores the form's named controls, and remembers them after each edit. */
export function keepForm(key: string, form: HTMLFormElement): void {
  for (const name of new Set(new FormData(form).keys())) {
    const control = form.elements.namedItem(name) as HTMLInputElement | RadioNodeList;
    control.value = recall(`${key}.${name}`) ?? control.value;
  }
  form.addEventListener('input', () => rememberForm(key, form));
}
