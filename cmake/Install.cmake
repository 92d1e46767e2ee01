# `cmake --install` gives find_package(stridewise) and the target stridewise::stridewise.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/stridewise)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/stridewise)

install(TARGETS stridewise stridewise_headers EXPORT stridewise INCLUDES DESTINATION ${header_dir})
install(DIRECTORY src/ DESTINATION ${header_dir} FILES_MATCHING PATTERN "*.h")
install(EXPORT stridewise NAMESPACE stridewise:: FILE stridewiseTargets.cmake
        DESTINATION ${package_dir})
write_basic_package_version_file(stridewiseConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/stridewiseConfig.cmake ${PROJECT_BINARY_DIR}/stridewiseConfigVersion.cmake
        DESTINATION ${package_dir})
