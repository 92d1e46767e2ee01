include(CMakeFindDependencyMacro)
find_dependency(hwy 1.4)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/stridewiseTargets.cmake)
