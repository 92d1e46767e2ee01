import { find } from '../shared/dom.js';

/**
 * Calls `receive` with the files that are picked with a view's file input, or dropped while it is on
 * show. The whole window takes drops, since on a near miss the browser would leave the page.
 */
export function onFiles(view: HTMLElement, receive: (files: File[]) => void): void {
  const input = find<HTMLInputElement>(view, 'input[type=file]');
  const deliver = (files: FileList | null | undefined): void => {
    if (files?.length) receive([...files]);
  };
  const whenDragging = (type: 'dragover' | 'dragleave' | 'drop'): void =>
    addEventListener(type, (event) => {
      // Dragged text still belongs to the text boxes.
      if (view.hidden || !event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      view.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') deliver(event.dataTransfer.files);
    });

  whenDragging('dragover');
  whenDragging('dragleave');
  whenDragging('drop');
  input.addEventListener('change', () => {
    deliver(input.files);
    // Or else picking the same file again would do nothing.
    input.value = '';
  });
}
