/** What vad-web finds in a sentence between silences. Its files are served at `assets`. */
export async function findSpeech({ MicVAD, NonRealTimeVAD }, assets, speech) {
  const audio = new Float32Array(speech.length + 48000);
  audio.set(speech, 16000);

  const segments = [];
  const offline = await NonRealTimeVAD.new({ modelURL: `${assets}silero_vad_legacy.onnx` });
  for await (const { start, end } of offline.run(audio, 16000)) segments.push([start, end]);

  const numbers = [];
  for (const model of ['v5', 'v6']) {
    const onFrameProcessed = ({ isSpeech }) => numbers.push(isSpeech);
    const options = { model, baseAssetPath: assets, startOnLoad: false, onFrameProcessed };
    const live = await MicVAD.new(options);
    // The frames that a microphone would give, with no wait between them.
    live.frameProcessor.resume();
    for (let i = 0; i + 512 <= audio.length; i += 512) {
      await live.processFrame(audio.slice(i, i + 512));
    }
  }
  return { text: JSON.stringify(segments), numbers };
}
