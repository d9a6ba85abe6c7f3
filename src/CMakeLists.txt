find_package(hwy 1.0 REQUIRED)
find_package(TBB REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_path(BOOST_INCLUDE_DIR boost/math/special_functions/erf.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(densketch STATIC
  base/buffer.cpp
  base/sort.cpp
  base/threads.cpp
  summary/axis_fit.cpp
  summary/binning.cpp
  summary/block.cpp
  summary/budget.cpp
  summary/frame.cpp
  summary/grid.cpp
  summary/placement.cpp
  summary/pool.cpp
  summary/profile.cpp
  summary/remap.cpp
  summary/rows.cpp
  summary/series/basis.cpp
  summary/series/daubechies.cpp
  summary/series/kernels.cpp
  summary/series/sieve.cpp
  summary/series/summary.cpp
  summary/series/sums.cpp
  summary/series/wavelet.cpp
  summary/shear.cpp
  summary/summary.cpp
  summary/tally.cpp
  summary/ties.cpp
  summary/warp.cpp
  estimate/copula.cpp
  estimate/curve.cpp
  estimate/curve_fit.cpp
  estimate/denoise.cpp
  estimate/duplicates.cpp
  estimate/field.cpp
  estimate/filter.cpp
  estimate/joint.cpp
  estimate/joint_axis.cpp
  estimate/joint_table.cpp
  estimate/marginal.cpp
  estimate/mixture/em.cpp
  estimate/mixture/fit.cpp
  estimate/mixture/gaussians.cpp
  estimate/mixture/k_means.cpp
  estimate/mixture/kernels.cpp
  estimate/mixture/mixture.cpp
  estimate/mixture/pca.cpp
  estimate/mixture/pooled.cpp
  estimate/mixture/reduce.cpp
  estimate/mixture/standard_rows.cpp
  estimate/model.cpp
  estimate/series/distribution.cpp
  estimate/series/lattice.cpp
  estimate/series/series.cpp
  estimate/series/threshold.cpp
  estimate/series/transform.cpp
  estimate/shrinkage.cpp
  estimate/smooth.cpp
  estimate/spline.cpp
  estimate/walls.cpp
  store/atomic_file.cpp
  store/container.cpp
  analysis/coreset.cpp
  analysis/emr.cpp
  analysis/halving.cpp
  analysis/points.cpp
  analysis/thinning.cpp
  api/arrow_stream.cpp
  api/density.cpp
  api/fitted_mixture.cpp
  api/mixture.cpp
  api/mixture_checks.cpp
  api/options.cpp
  api/sample.cpp
  api/sketch.cpp
  api/sketch_file.cpp
)
add_library(densketch::densketch ALIAS densketch)
target_include_directories(densketch PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
target_include_directories(densketch SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(densketch PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb Eigen3::Eigen)
# One kernel for each kind of CPU. The targets in between would only add build time.
set(DENSKETCH_CPU_TARGETS "HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_EMU128|HWY_SCALAR")
target_compile_definitions(densketch PRIVATE "HWY_DISABLED_TARGETS=~(${DENSKETCH_CPU_TARGETS})")
target_compile_options(densketch PRIVATE -fno-math-errno -fno-trapping-math)
