// Runs a model on each block of audio. A worklet cannot fetch, so the page sends the files' bytes.
import * as sw from './node_modules/stridewise/dist/browser.js';

class Smoother extends globalThis.AudioWorkletProcessor {
  constructor({ processorOptions: { wasm, model } }) {
    super();
    const start = async () => {
      await sw.init({ wasm });
      const graph = await sw.loadOnnx(model);
      this.stream = graph.withState({ niveau_é: 'next' });
      return sw.loadOnnx(new Uint8Array(1)).catch(({ message }) => message);
    };
    start()
      .catch(String)
      .then((outcome) => this.port.postMessage(outcome));
  }

  process([[input]], [[output]]) {
    sw.scope(() => this.stream.run({ x: input }).y.toTypedArray(output));
    return true;
  }
}

globalThis.registerProcessor('smoother', Smoother);
