#include "densketch/sketch.h"

#include <cmath>
#include <numbers>
#include <thread>

#include "support.h"

namespace densketch {
namespace {

ON_EVERY_TARGET(WholePath);

Sketch sketch_of(const std::vector<double>& values, std::size_t width) {
  Sketch sketch{std::vector<ColumnSpec>(width)};
  sketch.update(Batch::of_rows(values, width));
  return sketch;
}

std::vector<double> pdf_at(const Sketch& sketch, const std::vector<double>& points) {
  const Batch batch = Batch::of_rows(points, sketch.columns().size());
  std::vector<double> densities(batch.rows);
  sketch.density().pdf(batch, densities);
  return densities;
}

TEST_P(WholePath, FindsAStandardNormal) {
  for (std::size_t width = 1; width <= 5; ++width) {
    const std::vector<double> points = normal(500 * width, 1);
    const std::vector<double> densities = pdf_at(sketch_of(normal(20'000 * width), width), points);
    double error = 0;
    for (std::size_t i = 0; i < densities.size(); ++i) {
      double truth = 1;
      for (const double x : std::span(points).subspan(i * width, width)) {
        truth *= std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
      }
      error += std::abs(densities[i] / truth - 1) / 500;
    }
    EXPECT_LT(error, 0.025 * static_cast<double>(width)) << width << " columns";
  }
}

TEST(Sketch, MergesWithItselfAndCopiesAreIndependent) {
  Sketch sketch = sketch_of(normal(100'000), 2);
  const Sketch copy = sketch;
  sketch.merge(sketch);
  EXPECT_EQ(sketch.info().rows, 100'000U);
  EXPECT_EQ(copy.info().rows, 50'000U);
  EXPECT_NEAR(pdf_at(sketch, {0, 0})[0], pdf_at(copy, {0, 0})[0], 0.005);
}

TEST(Sketch, ThreadsMayAskForTheDensityTogether) {
  const Sketch sketch = sketch_of(normal(60'000), 2);
  std::vector<double> answers(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(answers.size());
    for (double& answer : answers)
      threads.emplace_back([&] { answer = pdf_at(sketch, {0, 1})[0]; });
  }
  EXPECT_EQ(answers, std::vector(4, pdf_at(Sketch(sketch), {0, 1})[0]));
}

TEST(Sketch, RefusesWhatCannotWork) {
  using Columns = std::vector<ColumnSpec>;
  EXPECT_THROW(Sketch{Columns()}, Error);
  EXPECT_THROW(Sketch{Columns(max_columns + 1)}, Error);
  EXPECT_THROW(Sketch(Columns(5), {.method = Method::wavelet}), Error);
  EXPECT_THROW(Sketch(Columns{{.bounds = {1, 1}}}), Error);
  EXPECT_THROW(Sketch(Columns{{.step = -1}}), Error);
  Sketch sketch = sketch_of(normal(100), 2);
  EXPECT_THROW(sketch.update(Batch::of_rows(normal(9), 3)), Error);
  EXPECT_THROW(sketch.merge(Sketch(Columns{{.name = "a"}, {.name = "b"}})), Error);
  EXPECT_THROW(sketch.merge(sketch.frozen()), Error);
  EXPECT_THROW(sketch.density().axes(10'000), Error);
  EXPECT_EQ(sketch.info().rows, 50U);
}

TEST(Options, MemoryIsReadInItsUsualSpellings) {
  EXPECT_EQ(parse_memory("64MB"), 64'000'000U);
  EXPECT_EQ(parse_memory("1.5 GiB"), 1'610'612'736U);
  EXPECT_EQ(parse_memory("200k"), 200'000U);
  EXPECT_EQ(parse_memory("1e6"), 1'000'000U);
  for (const char* text : {"", "MB", "-1MB", "64 cows", "1iB", "nan"}) {
    EXPECT_THROW(parse_memory(text), Error) << text;
  }
}

}  // namespace
}  // namespace densketch
