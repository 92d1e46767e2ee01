# The libFuzzer program, which tests/fuzz/run.js builds with Clang and runs.
file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*.cpp)
add_executable(stridewise_fuzz ${fuzz_sources})
target_link_libraries(stridewise_fuzz PRIVATE stridewise)
target_link_options(stridewise_fuzz PRIVATE -fsanitize=fuzzer)
target_compile_options(stridewise_fuzz PRIVATE -O1)
target_compile_options(stridewise PRIVATE -O1 -fsanitize=fuzzer-no-link)
# Tracing the comparisons of inner loops would only slow them.
target_compile_options(stridewise_kernels PRIVATE -fsanitize=fuzzer-no-link
                                                  -fno-sanitize-coverage=trace-cmp)
