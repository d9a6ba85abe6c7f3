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

# Whole folders, where that is cheap: within a folder's object in the libraries, calls are already
# bound, and would miss an instrumented copy.
set(src ${PROJECT_SOURCE_DIR}/../../src)
set(instrumented api/*_file store/* input/cells/* input/csv/* input/json/* input/packets/*
  cli/arguments/capture_options cli/arguments/columns cli/arguments/conditions
  cli/arguments/notation cli/arguments/options)
if(THOROUGH)
  list(APPEND instrumented api/* analysis/change/* estimate/* estimate/joint/* input/* summary/*
    summary/history/*)
endif()
list(TRANSFORM instrumented REPLACE "(.+)" "${src}/\\1.cpp")
file(GLOB sources CONFIGURE_DEPENDS ${instrumented})

include(../../cmake/compile_by_folder.cmake)
add_executable(fuzzer ${PROJECT_SOURCE_DIR}/fuzzer.cpp ${sources})
compile_by_folder(fuzzer)
target_include_directories(fuzzer PRIVATE ${src} ${src}/../include)
target_compile_definitions(fuzzer PRIVATE _GLIBCXX_ASSERTIONS HWY_COMPILE_ONLY_STATIC)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
target_compile_options(fuzzer PRIVATE ${sanitizers} -gline-tables-only $<IF:$<BOOL:${THOROUGH}>,-O1,-O0>)
target_precompile_headers(fuzzer PRIVATE <algorithm> <chrono> <fmt/format.h> <functional> <map> <memory> <set>)
# The libraries may define a function again. The instrumented one comes first, and wins.
target_link_options(fuzzer PRIVATE ${sanitizers} LINKER:--allow-multiple-definition)
target_link_libraries(fuzzer PRIVATE
  ${PRODUCT}/src/input/libdensketch_input.a ${PRODUCT}/src/libdensketch.a
  Arrow::arrow_shared Parquet::parquet_shared Eigen3::Eigen fmt::fmt hwy::hwy hwy::hwy_contrib
  nlohmann_json::nlohmann_json TBB::tbb ${PCAP_LIBRARY})
