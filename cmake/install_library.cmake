# What `find_package(densketch)` gives: the core's objects as a shared library, so that its users
# need none of the core's dependencies to build.
add_library(densketch_shared SHARED $<TARGET_OBJECTS:densketch>)
set_target_properties(densketch_shared PROPERTIES OUTPUT_NAME densketch EXPORT_NAME densketch
  LINKER_LANGUAGE CXX SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
get_target_property(core_libraries densketch LINK_LIBRARIES)
target_link_libraries(densketch_shared PRIVATE ${core_libraries})
target_compile_features(densketch_shared INTERFACE cxx_std_20)
# A user's own Eigen or Highway, of another version, must not stand in for the functions in here.
target_link_options(densketch_shared PRIVATE LINKER:-Bsymbolic-functions)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(densketchConfigVersion.cmake COMPATIBILITY SameMinorVersion)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/densketch)
install(TARGETS densketch_shared EXPORT densketchTargets COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT densketchTargets NAMESPACE densketch:: DESTINATION ${config_folder} COMPONENT library)
install(FILES cmake/densketchConfig.cmake ${PROJECT_BINARY_DIR}/densketchConfigVersion.cmake
  DESTINATION ${config_folder} COMPONENT library)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT library)
install(FILES LICENSE TYPE DOC COMPONENT library)
