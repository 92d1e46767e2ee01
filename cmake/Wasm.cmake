# The wasm module and its JavaScript glue.
file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
add_library(stridewise_bindings OBJECT)
stridewise_add_sources(stridewise_bindings ${binding_sources})
target_compile_options(stridewise_bindings PRIVATE -Os)
target_link_libraries(stridewise_bindings PUBLIC stridewise)

add_executable(stridewise_module)
set_target_properties(stridewise_module PROPERTIES OUTPUT_NAME stridewise)
target_link_libraries(stridewise_module PRIVATE stridewise_bindings embind)
target_link_options(
  stridewise_module PRIVATE
  -msimd128 -fwasm-exceptions -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0
  # init() supplies the compiled module and the memory, so one glue serves every platform.
  -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm,wasmMemory
  -sEXPORTED_RUNTIME_METHODS=HEAPU8,lengthBytesUTF8,stringToUTF8Array,UTF8ArrayToString
  # An AudioWorklet has no TextDecoder, and a browser's refuses shared memory.
  -sTEXTDECODER=0
  # The initial size is also in js/runtime/init.ts.
  -sIMPORTED_MEMORY -sINITIAL_MEMORY=4MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
  -sABORTING_MALLOC=0 -sMEMORY_GROWTH_GEOMETRIC_STEP=0.05
  # With the stack first, an overflow traps and cannot overwrite data.
  -sSTACK_SIZE=1MB -Wl,--stack-first
  # For scripts/size.js.
  -Wl,-Map=stridewise.map
  # conda-forge has no binaryen of the exact version that its Emscripten asks for.
  -Wno-version-check)

if(STRIDEWISE_DEV)
  target_link_options(stridewise_module PRIVATE -O1 --profiling-funcs -sASSERTIONS=0)
  return()
endif()

target_compile_options(stridewise_headers INTERFACE -fno-rtti)
target_compile_definitions(stridewise_bindings PRIVATE EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)

set(wasm_opt_flags
    # V8 never optimises a call that is already running, so a kernel must not be inlined into the
    # long loop that is its only caller.
    --one-caller-inline-max-function-size=20
    # Lets a small constant become a load's offset. The lowest kilobyte is the far end of the stack.
    --low-memory-unused)
list(JOIN wasm_opt_flags , wasm_opt_flags)
target_link_options(stridewise_module PRIVATE -O3 -fno-rtti -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
                                              -sBINARYEN_EXTRA_PASSES=${wasm_opt_flags})
