// How onnxruntime-web's API is used. The tests type-check it; nothing runs it.
import * as ort from 'stridewise/ort';
import byDefault, { env, InferenceSession, Tensor } from 'stridewise/ort';
import type { Env, OnnxValue, TypedTensor } from 'stridewise/ort';
import { alias, esbuildPlugin, vitePlugin, webpackPlugin } from 'stridewise/ort/plugins';
import { Tensor as GpuTensor } from 'stridewise/ort/webgpu';

export const swaps = [alias['onnxruntime-web'], esbuildPlugin(), vitePlugin(), webpackPlugin()];

export function configure(): Env {
  env.debug = true;
  env.logLevel = 'error';
  env.wasm.numThreads = 0;
  env.wasm.proxy = true;
  env.wasm.simd = 'relaxed';
  env.wasm.wasmPaths = 'https://example.com/dist/';
  env.wasm.wasmPaths = { wasm: new URL('https://example.com/a.wasm'), mjs: 'a.mjs' };
  env.webgl.pack = true;
  env.webgpu.powerPreference = 'high-performance';
  env.webgpu.profiling = { mode: 'default', ondata: (data) => console.log(data.kernelName) };
  return byDefault.env;
}

export function makeTensors(): OnnxValue[] {
  const floats: TypedTensor<'float32'> = new Tensor('float32', new Float32Array(6), [2, 3]);
  const implied: TypedTensor<'int32'> = new GpuTensor(new Int32Array(2));
  const bytes: Uint8Array = new Tensor(new Uint8Array(2), [2]).data;
  const ids: BigInt64Array = new Tensor('int64', [1n, 2n], [1, 2]).data;
  const reshaped: Float32Array = floats.reshape([3, 2]).data;
  const type: Tensor.Type = bytes.length > 1 ? 'float32' : 'int64';
  const data: Tensor.DataType = type === 'float32' ? reshaped : ids;
  const element: Tensor.ElementTypeMap['int64'] = ids[0];
  // @ts-expect-error: no such type
  new Tensor('complex64', [1]);
  // @ts-expect-error: its elements are bigints
  const wrong: Float32Array = new Tensor('int64', [1]).data;
  return [
    implied,
    new Tensor(type, data, [wrong.length]),
    new Tensor('int64', [element]),
    new Tensor('int64', [1, 2]),
    new Tensor('float16', new Uint16Array(2)),
    new Tensor('uint8', new Uint8ClampedArray(4)),
    new Tensor('bool', [true], []),
    new Tensor([true, false]),
    new Tensor('string', ['a']),
    new Tensor(['a', 'b'], [2]),
  ];
}

export async function convertImages(pixels: ImageData, element: HTMLImageElement) {
  const norm = { mean: 127.5, bias: [-127.5, -127.5, -127.5] as [number, number, number] };
  const tensor = await Tensor.fromImage(pixels, { tensorFormat: 'BGR', norm });
  await Tensor.fromImage(element, { resizedWidth: 224, resizedHeight: 224 });
  await Tensor.fromImage(await createImageBitmap(pixels), {});
  await Tensor.fromImage('cat.png');
  element.src = tensor.toDataURL();
  return tensor.toImageData({ format: 'RGB', tensorLayout: 'NCHW' }) satisfies ImageData;
}

export async function infer(buffer: ArrayBuffer): Promise<number> {
  const options: InferenceSession.SessionOptions = {
    executionProviders: ['wasm', { name: 'webgpu', preferredLayout: 'NHWC' }, { name: 'cpu' }],
    graphOptimizationLevel: 'all',
    freeDimensionOverrides: { batch: 1 },
    preferredOutputLocation: { y: 'cpu' },
    externalData: ['a.data', { path: 'b.data', data: new Blob([]) }, { path: 'c', data: buffer }],
    extra: { session: { disable_prepacking: '1' } },
  };
  await InferenceSession.create(new Uint8Array(buffer));
  await InferenceSession.create(buffer, 0, buffer.byteLength, options);
  const session: ort.InferenceSession = await ort.InferenceSession.create('model.onnx', options);

  const feeds: Record<string, ort.Tensor> = {};
  for (const input of session.inputMetadata) {
    if (!input.isTensor) continue;
    const dims = input.shape.map((size) => (typeof size === 'number' ? size : 1));
    feeds[input.name] = new ort.Tensor(input.type, [0], dims);
  }
  const runOptions: InferenceSession.RunOptions = { tag: 'first', logSeverityLevel: 2 };
  await session.run(feeds, runOptions);
  await session.run(feeds, ['y'], runOptions);
  await session.run(feeds, { y: null, z: feeds.x });
  const results: InferenceSession.OnnxValueMapType = await session.run(feeds);
  const output = results[session.outputNames[0]];
  const scores = (await output.getData()) as Float32Array;
  const { data } = results.y as TypedTensor<'float32'>;
  if (output instanceof ort.Tensor && output.location === 'cpu') output.dispose();
  session.endProfiling();
  await session.release();
  return scores[0] + data[0] + output.size + output.dims[0];
}
