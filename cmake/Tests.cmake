set(STRIDEWISE_TEST_FILES "" CACHE STRING "Build only these *_test.cpp files (absolute paths)")

find_package(Catch2 3 QUIET)
if(NOT Catch2_FOUND)
  FetchContent_Declare(Catch2 URL https://github.com/catchorg/Catch2/archive/refs/tags/v3.8.1.tar.gz)
  FetchContent_MakeAvailable(Catch2)
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/native/*.cpp)
if(STRIDEWISE_TEST_FILES)
  list(FILTER test_sources EXCLUDE REGEX "_test\\.cpp$")
  list(APPEND test_sources ${STRIDEWISE_TEST_FILES})
endif()

add_executable(stridewise_tests)
stridewise_add_sources(stridewise_tests ${test_sources})
target_include_directories(stridewise_tests PRIVATE tests/native)
# The tests take far longer to optimise than to run.
target_compile_options(stridewise_tests PRIVATE -O0)
target_link_libraries(stridewise_tests PRIVATE stridewise Catch2::Catch2WithMain)
add_test(NAME stridewise_tests COMMAND stridewise_tests)
