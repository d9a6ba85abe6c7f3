#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "densketch/batch.h"
#include "densketch/error.h"

namespace densketch {

inline constexpr std::size_t max_sample_size = 100'000'000;

enum class SampleMethod : std::uint8_t {
  /// Every row is equally likely, and the sample is far closer to the whole than chance would be.
  balanced,
  /// Weighted and unbiased. It keeps rare clusters.
  coreset,
  uniform,
  /// The rejection sampler of Kerdprasop, Kerdprasop and Sattayatham.
  emr,
};

SampleMethod parse_sample_method(std::string_view name);

struct SampleOptions {
  std::size_t size = 0;
  SampleMethod method = SampleMethod::balanced;
  /// The candidates to keep. A pool of c times the size leaves at best 1 / sqrt(c) of a uniform
  /// sample's error. 0 picks 16 to 64 times, the more for a small sample.
  std::size_t pool = 0;
  /// For `emr`, the mixture's components. 0 is one for each class or, without labels, BIC's choice.
  std::size_t mixtures = 0;
  /// 0 uses every core.
  int threads = 0;
  std::uint64_t seed = 0;
};

/// The chosen rows, in the order of the stream.
struct Sample {
  /// Each one's position in the stream, and its index in `Sampler::candidates`.
  std::vector<std::uint64_t> positions = {};
  std::vector<std::size_t> picks = {};
  /// How many rows each stands for.
  std::vector<double> weights = {};
  /// For `emr`, each one's first two principal components.
  std::vector<std::array<double, 2>> components = {};
};

/// Samples a stream of unknown length in one pass.
///
/// Which rows are candidates depends on their positions alone. So the sampler only counts rows,
/// and the caller keeps the few that it names, in any form, and need not even parse the rest.
class Sampler {
 public:
  explicit Sampler(const SampleOptions& options);
  Sampler(const Sampler& other);
  Sampler& operator=(Sampler other) noexcept;
  ~Sampler();

  /// Counts the next rows, and returns those of them to keep, by their index among these, in order.
  std::vector<std::size_t> offer(std::size_t rows);
  /// Appends the other's stream: its positions move up by `seen()`.
  void merge(const Sampler& other);

  /// It is not saved by `to_bytes`.
  void set_threads(int threads);

  std::uint64_t seen() const;
  /// The most candidates that there can be.
  std::size_t capacity() const;
  /// The positions of the rows that are still needed, in order. Any others may be dropped.
  std::vector<std::uint64_t> candidates() const;

  /// Chooses among the candidates, given their numbers and, optionally, a class for each. Missing
  /// values are allowed, and so is a batch with no columns.
  Sample choose(const Batch& rows, std::span<const std::uint32_t> labels = {}) const;

  std::string to_bytes() const;
  static Sampler from_bytes(std::string_view bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A sample of rows that are all in memory.
Sample subsample(const Batch& rows, const SampleOptions& options,
                 std::span<const std::uint32_t> labels = {});

}  // namespace densketch
