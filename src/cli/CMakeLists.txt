find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(densketch_program
  console.cpp
  convert.cpp
  fit.cpp
  info.cpp
  laws.cpp
  main.cpp
  merge.cpp
  model_file.cpp
  options.cpp
  pdf.cpp
  progress.cpp
  punctuation.cpp
  sample.cpp
  simulate.cpp
  summary.cpp
  table_output.cpp
  text_encoders.cpp
  whole_text.cpp
)
set_target_properties(densketch_program PROPERTIES OUTPUT_NAME densketch)
target_compile_definitions(densketch_program PRIVATE DENSKETCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(densketch_program
  PRIVATE densketch_input CLI11::CLI11 nlohmann_json::nlohmann_json)
