option(DENSKETCH_UNITY "Compile a folder at a time; off is quicker after a small edit" ON)

# Compiles each folder of a target as one unit, so that headers are read once. Names that are private
# to a file must therefore differ within its folder. Kernels include themselves, so they stay apart.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${DENSKETCH_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} is_kernel REGEX "foreach_target.h")
    if(NOT is_kernel)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
