// Seeds from Math.random, as the JavaScript side does. The C library's version asks `crypto`, which
// refuses shared memory and is absent from an AudioWorklet.
#include <emscripten/emscripten.h>
#include <unistd.h>

#include <cstddef>
#include <span>

extern "C" int getentropy(void* buffer, size_t length) {
  for (std::byte& byte : std::span(static_cast<std::byte*>(buffer), length)) {
    byte = static_cast<std::byte>(static_cast<int>(emscripten_random() * 256) % 256);
  }
  return 0;
}
