"""It needs SciPy and librosa."""

import librosa
import numpy as np
from fixtures import Case, Raises, sample
from scipy import signal


def parts(spectrum, dtype="f4"):
    return np.stack([spectrum.real, spectrum.imag], -1).astype(dtype)


def cases(rng):
    for dtype, tolerance in [("float32", 1e-5), ("float64", 1e-12)]:
        x = sample(rng, dtype, (5, 6), -1, 1)
        for n, axis in [(None, -1), (None, 0), (7, 1), (4, -2), (1, 0)]:
            options = {"n": n, "axis": axis}
            spectrum = np.fft.rfft(x, n, axis)
            yield Case("rfft", x, options, answer=parts(spectrum, dtype), tolerance=tolerance)
            answer = np.fft.irfft(spectrum, n, axis)
            yield Case("irfft", parts(spectrum, dtype), options, answer=answer, tolerance=tolerance)
    yield Case("irfft", x, answer=Raises("shape"))

    for n in [0, 1, 2, 7, 8]:
        answer = signal.windows.hann(n, sym=False).astype("f4")
        yield Case("hannWindow", n, answer=answer, tolerance=1e-7)
        answer = np.hanning(n).astype("f4")
        yield Case("hannWindow", n, {"periodic": False}, answer=answer, tolerance=1e-7)

    x = sample(rng, "float32", (2, 45), -1, 1)
    short = signal.windows.hamming(9).astype("f4")
    for options, keywords in [
        ({"nFft": 16}, dict(n_fft=16)),
        ({"nFft": 11, "hop": 3}, dict(n_fft=11, hop_length=3)),
        ({"nFft": 12, "window": short}, dict(n_fft=12, window=short, win_length=9)),
        ({"window": short, "center": False}, dict(n_fft=9, window=short, center=False)),
    ]:
        spectra = librosa.stft(x, pad_mode="reflect", **keywords)
        ours = parts(spectra.swapaxes(-1, -2))
        yield Case("stft", x, options, answer=ours, tolerance=1e-5)
        yield Case("istft", ours, options, answer=librosa.istft(spectra, **keywords), tolerance=1e-5)
        answer = librosa.istft(spectra, length=45, **keywords)
        yield Case("istft", ours, {**options, "length": 45}, answer=answer, tolerance=1e-5)
    answer = parts(librosa.stft(x[0], n_fft=8, hop_length=8).T)
    yield Case("stft", x[0], {"nFft": 8, "hop": 8, "padMode": "constant"}, answer=answer, tolerance=1e-5)
    yield Case("stft", x, {"nFft": 8, "window": short}, answer=Raises("shape"))

    for options, keywords in [
        ({}, {}),
        ({"melScale": "htk", "norm": None}, dict(htk=True, norm=None)),
        ({"fMin": 300, "fMax": 3400}, dict(fmin=300, fmax=3400)),
    ]:
        answer = librosa.filters.mel(sr=16000, n_fft=63, n_mels=6, **keywords)
        given = {"sampleRate": 16000, "nFft": 63, "nMels": 6, **options}
        yield Case("melFilters", given, answer=answer, tolerance=1e-7 * float(answer.max()))

    long = sample(rng, "float32", (500,), -1, 1)
    for source, old, new in [
        (long, 44100, 16000),
        (long, 48000, 16000),
        (long, 1000, 7),
        (x, 8000, 16000),
        (x, 16000, 22050),
        (x, 101, 100),
        (x, 5, 5),
        (x[:, :1], 3, 2),
    ]:
        answer = signal.resample_poly(source, new, old, axis=-1)
        yield Case("resample", source, old, new, answer=answer, tolerance=1e-6)
    yield Case("resample", x[:, :0], 3, 2, answer=x[:, :0])
