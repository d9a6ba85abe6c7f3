find_package(Arrow REQUIRED)
find_package(Parquet REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_library(densketch_input STATIC
  arrays.cpp
  blocks.cpp
  cell.cpp
  census.cpp
  columnar_readers.cpp
  csv_dialect.cpp
  csv_footer.cpp
  csv_header.cpp
  csv_layout.cpp
  csv_plain.cpp
  csv_reader.cpp
  csv_rows.cpp
  encoders.cpp
  json_keys.cpp
  json_reader.cpp
  json_records.cpp
  kept_rows.cpp
  ledger.cpp
  npy_reader.cpp
  numbers.cpp
  pipeline.cpp
  records.cpp
  source.cpp
  survey.cpp
  table.cpp
  table_file.cpp
  text.cpp
  times.cpp
  whole.cpp
  whole_values.cpp
)
target_include_directories(densketch_input PUBLIC ..)
target_link_libraries(densketch_input
  PUBLIC densketch fmt::fmt
  PRIVATE Arrow::arrow_shared Parquet::parquet_shared nlohmann_json::nlohmann_json TBB::tbb)
