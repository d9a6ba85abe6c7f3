// Times the C++ interface beside the limit to approach: a bare fill of a Boost.Histogram whose
// range is given. Prints the seconds for that fill, for a fit, and for a fit and a grid.

#include <algorithm>
#include <boost/histogram.hpp>
#include <chrono>
#include <iostream>
#include <random>
#include <vector>

#include "densketch/sketch.h"

namespace {

namespace bh = boost::histogram;

template <class Work>
double seconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void run(std::size_t width, std::size_t rows, std::size_t points) {
  std::vector<std::vector<double>> columns(width, std::vector<double>(rows));
  densketch::Batch batch{.rows = rows};
  std::mt19937_64 random(rows);
  std::normal_distribution<double> normal;
  for (auto& column : columns) {
    std::ranges::generate(column, [&] { return normal(random); });
    batch.columns.push_back({.data = column.data()});
  }

  const auto fill = [&] {
    const std::vector axes(width, bh::axis::regular<>(static_cast<unsigned>(points), -6, 6));
    auto histogram = bh::make_histogram_with(bh::dense_storage<double>(), axes);
    histogram.fill(columns);
    if (bh::algorithm::sum(histogram) != static_cast<double>(rows)) std::abort();
  };
  const auto fit = [&] {
    densketch::Sketch sketch(std::vector<densketch::ColumnSpec>(width), {.threads = 1});
    sketch.update(batch);
    return sketch;
  };
  const auto fit_and_evaluate = [&] {
    const densketch::Density density = fit().density();
    const densketch::Axes axes = density.axes(points);
    std::vector<double> values(densketch::size_of(axes));
    density.pdf(axes, values);
  };

  std::array<double, 3> best{1e9, 1e9, 1e9};
  for (int round = 0; round < 5; ++round) {
    best = {std::min(best[0], seconds_for(fill)), std::min(best[1], seconds_for(fit)),
            std::min(best[2], seconds_for(fit_and_evaluate))};
  }
  std::cout << best[0] << ' ' << best[1] << ' ' << best[2] << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw densketch::Error("usage: histogram_limit COLUMNS ROWS POINTS");
  run(std::stoul(argv[1]), std::stoul(argv[2]), std::stoul(argv[3]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
