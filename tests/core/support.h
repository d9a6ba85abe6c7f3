#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <random>
#include <vector>

namespace densketch {

/// Runs each test once for each CPU target that this machine has.
class OnEveryTarget : public testing::TestWithParam<std::int64_t> {
 public:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

#define ON_EVERY_TARGET(Suite)                                                                     \
  class Suite : public OnEveryTarget {}; /* NOLINT(bugprone-macro-parentheses) */                  \
  INSTANTIATE_TEST_SUITE_P(Targets, Suite, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()), \
                           [](const auto& run) { return hwy::TargetName(run.param); })

template <class Law>
std::vector<double> draw(Law law, std::size_t count, std::uint64_t seed = 0) {
  std::mt19937_64 random(seed);
  std::vector<double> values(count);
  std::ranges::generate(values, [&] { return law(random); });
  return values;
}

inline std::vector<double> normal(std::size_t count, std::uint64_t seed = 0) {
  return draw(std::normal_distribution<double>(), count, seed);
}

}  // namespace densketch
