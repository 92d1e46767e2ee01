// Shows the view that the address names. Each is built when first shown, and then keeps its state.
import { mountInspector } from './inspector/view.js';
import { mountPlayground } from './playground/view.js';
import { mountSearch } from './search/view.js';
import { element, find } from './shared/dom.js';
import { mountSpeech } from './speech/view.js';

const VIEWS = new Map([
  ['#playground', mountPlayground],
  ['#search', mountSearch],
  ['#speech', mountSpeech],
  ['#inspector', mountInspector],
]);

const sections = new Map<string, HTMLElement>();

function showView(): void {
  const current = VIEWS.has(location.hash) ? location.hash : '#playground';
  if (!sections.has(current)) {
    const section = element('section', { className: current.slice(1) });
    sections.set(current, section);
    find(document, 'main').append(section);
    VIEWS.get(current)?.(section);
  }
  for (const [hash, section] of sections) section.hidden = hash !== current;
  for (const link of document.querySelectorAll<HTMLAnchorElement>('.masthead a')) {
    link.ariaCurrent = link.hash === current ? 'page' : null;
    if (link.ariaCurrent) document.title = `${link.text} · stridewise`;
  }
}

addEventListener('hashchange', showView);
showView();
