#include <densketch/mixture.h>

#include <cmath>
#include <iostream>
#include <vector>

int main() try {
  densketch::GaussianMixture learner(/*columns=*/1, {.components = 2});
  for (const double centre : {0.0, 10.0}) {
    std::vector<double> values(1000);
    for (double angle = 0; double& value : values) value = centre + std::sin(++angle);
    learner.update(densketch::Batch::of_rows(values));
  }

  const densketch::FittedMixture mixture = learner.fitted();
  for (const double mean : mixture.parameters().means) std::cout << mean << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
