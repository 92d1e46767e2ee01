cmake_minimum_required(VERSION 3.25)
project(stridewise VERSION 0.2.0 LANGUAGES CXX)

option(STRIDEWISE_TESTS "Build the Catch2 tests" ${PROJECT_IS_TOP_LEVEL})
option(STRIDEWISE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(STRIDEWISE_SANITIZE_THREADS "Build with the thread sanitizer" OFF)
option(STRIDEWISE_FUZZ "Build the libFuzzer program in place of the tests (Clang only)" OFF)
option(STRIDEWISE_UNITY "Compile the sources of each folder together, for a quick first build" ON)
option(STRIDEWISE_DEV "Compile family by family, link quickly, and keep function names" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/Dependencies.cmake)
include(cmake/Sources.cmake)

# Without contraction, native and wasm builds round alike.
add_compile_options(-Wall -Wextra -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # In a unity build GCC takes each source for a header.
  add_compile_options(-Wno-subobject-linkage)
endif()
if(STRIDEWISE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
elseif(STRIDEWISE_SANITIZE_THREADS)
  set(sanitizers -fsanitize=thread)
endif()
if(sanitizers)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
endif()

# What all code that includes our headers is compiled with.
add_library(stridewise_headers INTERFACE)
target_compile_features(stridewise_headers INTERFACE cxx_std_20)
target_compile_definitions(stridewise_headers INTERFACE HWY_COMPILE_ONLY_STATIC)
target_include_directories(stridewise_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_include_directories(stridewise_headers SYSTEM
                           INTERFACE $<BUILD_INTERFACE:${PROTOZERO_INCLUDE_DIR}>)
target_link_libraries(stridewise_headers INTERFACE hwy::hwy)
if(EMSCRIPTEN)
  target_compile_options(stridewise_headers INTERFACE -msimd128 -fwasm-exceptions)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Highway's SSE4 target: 128-bit vectors, as in wasm.
  target_compile_options(stridewise_headers INTERFACE -msse4.2)
  target_compile_definitions(stridewise_headers INTERFACE HWY_DISABLE_PCLMUL_AES)
endif()

# Kernels are built for speed and the rest for size.
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/kernels/*.cpp)
add_library(stridewise_kernels OBJECT)
stridewise_add_sources(stridewise_kernels ${kernel_sources})
target_compile_options(stridewise_kernels PRIVATE $<IF:$<CONFIG:Debug>,-O1,-O2>)
target_link_libraries(stridewise_kernels PRIVATE stridewise_headers)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(REMOVE_ITEM sources ${kernel_sources})
add_library(stridewise STATIC $<TARGET_OBJECTS:stridewise_kernels>)
add_library(stridewise::stridewise ALIAS stridewise)
target_link_libraries(stridewise PUBLIC stridewise_headers)
if(EMSCRIPTEN AND NOT STRIDEWISE_DEV)
  include(cmake/Download.cmake)
else()
  target_compile_options(stridewise PRIVATE $<IF:$<CONFIG:Debug>,-O0,-Os>)
endif()
stridewise_add_sources(stridewise ${sources})

if(EMSCRIPTEN)
  target_compile_options(stridewise_kernels PRIVATE -mrelaxed-simd)
  # The pool alone has atomics. Emscripten's runtime stays the one for a single thread, since workers
  # only run tasks, which call none of it.
  set_source_files_properties(src/parallel/pool.cpp PROPERTIES COMPILE_OPTIONS "-matomics;-O2"
                                                               SKIP_UNITY_BUILD_INCLUSION ON)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(stridewise PUBLIC Threads::Threads)
endif()

if(EMSCRIPTEN)
  include(cmake/Wasm.cmake)
elseif(STRIDEWISE_FUZZ)
  include(cmake/Fuzz.cmake)
else()
  include(cmake/Install.cmake)
  if(STRIDEWISE_TESTS)
    enable_testing()
    include(cmake/Tests.cmake)
  endif()
endif()
