file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  base/*.cpp store/*.cpp summary/*.cpp estimate/*.cpp analysis/*.cpp api/*.cpp picture/*.cpp)
add_library(densketch STATIC ${sources})
compile_by_folder(densketch)
add_library(densketch::densketch ALIAS densketch)
target_include_directories(densketch PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
target_compile_features(densketch INTERFACE cxx_std_20)
target_include_directories(densketch SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(densketch PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb Eigen3::Eigen)
# One kernel for each kind of CPU. The targets in between would only add build time.
set(DENSKETCH_CPU_TARGETS "HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_EMU128|HWY_SCALAR"
  CACHE STRING "The Highway targets to compile kernels for")
target_compile_definitions(densketch PRIVATE "HWY_DISABLED_TARGETS=~(${DENSKETCH_CPU_TARGETS})")
target_compile_options(densketch PRIVATE -fno-math-errno -fno-trapping-math)
