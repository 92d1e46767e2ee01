# How the published wasm trades size for speed outside the kernels. Most of it runs once for a model,
# or beside far more arithmetic, and is built for size alone. That would slow a small call by half.
target_compile_options(stridewise PRIVATE -Oz)

# Takes the files that match the patterns out of `sources`, to be one unit, so that they inline.
function(stridewise_build_apart target optimization)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE patterns)
  list(TRANSFORM patterns APPEND .cpp)
  file(GLOB matches CONFIGURE_DEPENDS ${patterns})
  set(taken)
  foreach(source IN LISTS matches)
    if(source IN_LIST sources)
      list(APPEND taken ${source})
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()
  set(sources ${sources} PARENT_SCOPE)
  add_library(${target} OBJECT ${taken})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE ${optimization})
  target_link_libraries(${target} PRIVATE stridewise_headers)
  target_sources(stridewise PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

# What every eager call passes through.
stridewise_build_apart(
  stridewise_calls -O2 shape/type tensor/storage tensor/tensor ops/core/message_reader ops/core/eager
  ops/core/outputs ops/elementwise/elementwise)

# The operators that are common on small tensors, and the loop that runs a graph.
stridewise_build_apart(
  stridewise_steps -Os
  shape/axes shape/index_* shape/slice_range tensor/walk
  ops/core/* ops/elementwise/* ops/reduce/reduce ops/norm/normalization
  ops/layout/views ops/layout/concat ops/layout/reshape ops/layout/slice ops/layout/shared_layout
  ops/indexing/at ops/indexing/gather ops/indexing/indices ops/indexing/selection
  ops/matmul/matmul ops/matmul/matrix_operands ops/matmul/packed_matmul
  graph/run/executor graph/run/inference_cache graph/run/size_formulas)
