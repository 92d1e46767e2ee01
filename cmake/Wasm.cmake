# The wasm module, linked twice from the same objects: release/ is shipped, dev/ links quickly.
file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
add_library(stridewise_bindings OBJECT)
stridewise_add_sources(stridewise_bindings ${binding_sources})
target_compile_options(stridewise_bindings PRIVATE -Os)
target_link_libraries(stridewise_bindings PUBLIC stridewise)

function(stridewise_add_module name)
  add_executable(${name})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME stridewise RUNTIME_OUTPUT_DIRECTORY ${name})
  target_link_libraries(${name} PRIVATE stridewise_bindings embind)
  target_link_options(
    ${name} PRIVATE
    -msimd128 -fwasm-exceptions -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0
    # init() supplies the compiled module and the memory, so one glue serves every platform.
    -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm,wasmMemory
    -sEXPORTED_RUNTIME_METHODS=HEAPU8
    # The initial size is also in js/runtime/init.ts.
    -sIMPORTED_MEMORY -sINITIAL_MEMORY=4MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
    -sABORTING_MALLOC=0
    # With the stack first, an overflow traps and cannot overwrite data.
    -sSTACK_SIZE=1MB -Wl,--stack-first
    # conda-forge has no binaryen of the exact version that its Emscripten asks for.
    -Wno-version-check
    ${ARGN})
endfunction()

# V8 never optimises a call that is already running, so a kernel must not be inlined into the
# long loop that is its only caller.
stridewise_add_module(release -O3 -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
                      -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20)
stridewise_add_module(dev -O1 --profiling-funcs -sASSERTIONS=0)
