# A project of its own, since libFuzzer needs Clang. The script `run` builds it.
cmake_minimum_required(VERSION 3.25)
project(densketch_fuzz LANGUAGES CXX)

set(PRODUCT "" CACHE PATH "An ordinary build, whose libraries supply what is not instrumented")
option(THOROUGH "Optimise, and also instrument the code that uses what the parsers give")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
foreach(package IN ITEMS Arrow Parquet Eigen3 fmt hwy nlohmann_json TBB)
  find_package(${package} REQUIRED)
endforeach()
find_library(PCAP_LIBRARY pcap REQUIRED)

set(src ${PROJECT_SOURCE_DIR}/../../src)
set(parsers
  api/sketch_file store/container
  input/packets/decoder input/packets/flows input/packets/framing
  input/cells/addresses input/cells/cell input/cells/times input/csv/dialect input/csv/footer
  input/csv/header input/csv/layout input/csv/plain input/json/members)
if(THOROUGH)
  list(APPEND parsers summary/* summary/history/* estimate/* estimate/joint/* input/blocks input/json/objects input/text)
endif()
list(TRANSFORM parsers REPLACE "(.+)" "${src}/\\1.cpp")
file(GLOB sources CONFIGURE_DEPENDS ${parsers})

add_executable(fuzzer fuzzer.cpp ${sources}
  ${src}/cli/arguments/capture_options.cpp ${src}/cli/arguments/conditions.cpp ${src}/cli/arguments/notation.cpp
  ${src}/cli/arguments/columns.cpp ${src}/cli/arguments/options.cpp)
target_include_directories(fuzzer PRIVATE ${src} ${src}/../include)
target_compile_definitions(fuzzer PRIVATE _GLIBCXX_ASSERTIONS HWY_COMPILE_ONLY_STATIC)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
target_compile_options(fuzzer PRIVATE ${sanitizers} -gline-tables-only $<IF:$<BOOL:${THOROUGH}>,-O1,-O0>)
target_precompile_headers(fuzzer PRIVATE <algorithm> <chrono> <fmt/format.h> <functional> <map> <memory> <set>)
# The libraries hold a folder in each object, parsers and all. The instrumented ones come first, and win.
target_link_options(fuzzer PRIVATE ${sanitizers} LINKER:--allow-multiple-definition)
target_link_libraries(fuzzer PRIVATE
  ${PRODUCT}/src/input/libdensketch_input.a ${PRODUCT}/src/libdensketch.a
  Arrow::arrow_shared Parquet::parquet_shared Eigen3::Eigen fmt::fmt hwy::hwy hwy::hwy_contrib
  nlohmann_json::nlohmann_json TBB::tbb ${PCAP_LIBRARY})
