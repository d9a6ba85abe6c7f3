#include <densketch/sample.h>

#include <cmath>
#include <iostream>
#include <map>
#include <vector>

int main() try {
  densketch::Sampler sampler({.size = 100});
  std::map<std::uint64_t, double> kept;
  for (int batch = 0; batch < 1000; ++batch) {
    const std::uint64_t first = sampler.seen();
    for (const std::size_t row : sampler.offer(1000)) {
      kept[first + row] = std::sin(static_cast<double>(first + row));  // Read only these rows.
    }
  }

  std::vector<double> candidates;
  for (const std::uint64_t position : sampler.candidates()) candidates.push_back(kept[position]);
  const densketch::Sample sample = sampler.choose(densketch::Batch::of_rows(candidates));
  for (const std::size_t pick : sample.picks) std::cout << candidates[pick] << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
