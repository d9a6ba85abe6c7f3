find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
# scikit-build-core names the last component when the wheel is for the stable ABI.
find_package(Python COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "densketch needs Python's headers. On Debian or Ubuntu:\n"
    "  apt install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB bindings CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NOSTRIP ${bindings})
compile_by_folder(_core)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(_core PRIVATE densketch)
target_compile_definitions(_core PRIVATE DENSKETCH_VERSION="${PROJECT_VERSION}")
# For wheels alone. scikit-build-core adds the Python sources and the stubs.
install(TARGETS _core DESTINATION densketch COMPONENT python EXCLUDE_FROM_ALL)

# The package is also assembled in the build folder, from links, so that edits need no rebuild.
set(package ${CMAKE_CURRENT_BINARY_DIR}/densketch)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS densketch/*.py densketch/py.typed)
foreach(source ${sources})
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()
