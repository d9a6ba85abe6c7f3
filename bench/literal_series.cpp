// Prints the seconds that the paper's per-coefficient algorithm takes for each row, on one thread.
// Usage: literal_series WAVELET LEVEL COLUMNS ROWS

#include "core/literal_series.h"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <random>
#include <string>

int main(int count, char** arguments) try {
  using namespace densketch;
  if (count != 5) throw std::invalid_argument("usage: literal_series WAVELET LEVEL COLUMNS ROWS");
  const std::size_t columns = std::stoul(arguments[3]);
  const std::size_t rows = std::stoul(arguments[4]);
  LiteralSeries series(
      {arguments[1], std::stoul(arguments[2]), std::vector(columns, Interval{0, 1})});

  std::mt19937_64 random(rows);
  std::normal_distribution<double> bell(0.5, 0.1);
  std::vector<double> values(rows * columns);
  std::ranges::generate(values, [&] { return bell(random); });

  const auto start = std::chrono::steady_clock::now();
  series.fit(values, columns);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  // The density is printed so that the work cannot be optimised away.
  std::cout << elapsed.count() / real(rows) << ' ' << series.pdf(std::vector(columns, 0.5)) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
