find_package(Arrow REQUIRED)
find_package(Parquet REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(PCAP_LIBRARY pcap REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(densketch_input STATIC ${sources})
compile_by_folder(densketch_input)
target_include_directories(densketch_input PUBLIC ..)
target_include_directories(densketch_input SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
# Position-independent code is otherwise kept from inlining its own functions.
target_compile_options(densketch_input PRIVATE -fno-semantic-interposition)
target_link_libraries(densketch_input
  PUBLIC densketch fmt::fmt
  PRIVATE Arrow::arrow_shared Parquet::parquet_shared nlohmann_json::nlohmann_json TBB::tbb
    ${PCAP_LIBRARY})
