#include <densketch/sketch.h>

#include <iostream>
#include <random>
#include <vector>

int main() try {
  densketch::Sketch sketch({{.name = "latency", .bounds = {.low = 0}}});

  std::mt19937_64 random(std::random_device{}());
  std::lognormal_distribution<double> latency(3, 0.5);
  std::vector<double> rows(10'000);
  for (int batch = 0; batch < 100; ++batch) {
    for (double& row : rows) row = latency(random);
    sketch.update(densketch::Batch::of_rows(rows));
  }

  const std::vector<double> probabilities = {0.5, 0.99};
  std::vector<double> quantiles(2);
  sketch.density().quantile(0, probabilities, quantiles);
  std::cout << "median " << quantiles[0] << ", p99 " << quantiles[1] << '\n';
  sketch.save("latency.dsk");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
