find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
# The header alone: its CMake package would add OpenSSL, which the server does not use.
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND ${Python_EXECUTABLE} -c
    "from importlib.resources import files; print(files('plotly') / 'package_data/plotly.min.js')"
  OUTPUT_VARIABLE plotly OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../report/*.cpp)
add_executable(densketch_program ${sources})
compile_by_folder(densketch_program)
set_target_properties(densketch_program PROPERTIES OUTPUT_NAME densketch)
target_compile_definitions(densketch_program PRIVATE DENSKETCH_VERSION="${PROJECT_VERSION}")
target_include_directories(densketch_program SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_link_libraries(densketch_program
  PRIVATE densketch_input CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)

set(web ${PROJECT_SOURCE_DIR}/web)
file(GLOB web_files CONFIGURE_DEPENDS ${web}/*)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/report/page.cpp PROPERTIES
  COMPILE_DEFINITIONS "DENSKETCH_WEB=\"${web}\";DENSKETCH_PLOTLY=\"${plotly}\""
  OBJECT_DEPENDS "${web_files};${plotly}")

install(TARGETS densketch_program COMPONENT program)

function(install_completion shell folder name)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${name})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:densketch_program>]] completion ${shell}
    OUTPUT_FILE [[${script}]] COMMAND_ERROR_IS_FATAL ANY)" COMPONENT program)
  install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} COMPONENT program)
endfunction()
install_completion(bash bash-completion/completions densketch)
install_completion(zsh zsh/site-functions _densketch)
install_completion(fish fish/vendor_completions.d densketch.fish)
