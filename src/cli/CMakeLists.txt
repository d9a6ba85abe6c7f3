find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(densketch_program ${sources})
set_target_properties(densketch_program PROPERTIES OUTPUT_NAME densketch)
target_compile_definitions(densketch_program PRIVATE DENSKETCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(densketch_program
  PRIVATE densketch_input CLI11::CLI11 nlohmann_json::nlohmann_json)
