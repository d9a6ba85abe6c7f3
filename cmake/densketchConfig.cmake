include("${CMAKE_CURRENT_LIST_DIR}/densketchTargets.cmake")

# `./dev install` builds with a compiler that may be newer than the system's, and so leaves that
# compiler's run-time library here. It serves code from older compilers too.
get_filename_component(densketch_runtime
  "${CMAKE_CURRENT_LIST_DIR}/../../densketch/runtime/libstdc++.so.6" ABSOLUTE)
if(EXISTS "${densketch_runtime}" AND NOT TARGET densketch::runtime)
  add_library(densketch::runtime SHARED IMPORTED)
  set_target_properties(densketch::runtime PROPERTIES IMPORTED_LOCATION "${densketch_runtime}")
  target_link_libraries(densketch::densketch INTERFACE densketch::runtime)
endif()
unset(densketch_runtime)
