find_package(hwy 1.0 REQUIRED)
find_package(TBB REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_path(BOOST_INCLUDE_DIR boost/math/special_functions/erf.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(densketch STATIC
  base/threads.cpp
  store/atomic_file.cpp
)
add_library(densketch::densketch ALIAS densketch)
target_include_directories(densketch PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
target_include_directories(densketch SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(densketch PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb Eigen3::Eigen)
