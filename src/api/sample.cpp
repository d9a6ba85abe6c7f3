#include "densketch/sample.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "analysis/coreset.h"
#include "analysis/emr.h"
#include "analysis/thinning.h"
#include "api/names.h"

#include "base/threads.h"
#include "store/container.h"
#include "summary/pool.h"

namespace densketch {
namespace {

/// In the order of `SampleMethod`.
constexpr std::array<std::string_view, 4> sampling_names = {"balanced", "coreset", "uniform",
                                                            "emr"};
constexpr std::string_view sampler_tag = "SMPL";

/// Small samples get the larger factor, since their pools cost little.
constexpr std::size_t least_pool_factor = 16;
constexpr std::size_t most_pool_factor = 64;
constexpr std::size_t cheap_pool_rows = 65536;

std::size_t pool_rows_for(const SampleOptions& options) {
  if (options.size < 1 || options.size > max_sample_size) {
    throw Error("a sample has 1 to " + std::to_string(max_sample_size) + " rows");
  }
  if (options.pool != 0) {
    if (options.pool >= options.size && options.pool <= least_pool_factor * max_sample_size)
      return options.pool;
    throw Error("the pool must be at least as large as the sample, and at most " +
                std::to_string(least_pool_factor * max_sample_size) + " rows");
  }
  const std::size_t factor = options.method == SampleMethod::uniform ? 1 : least_pool_factor;
  return std::max(factor * options.size,
                  std::min(most_pool_factor * options.size, cheap_pool_rows));
}

template <class T>
std::vector<T> first_numbers(std::size_t count) {
  std::vector<T> numbers(count);
  std::iota(numbers.begin(), numbers.end(), T{0});
  return numbers;
}

template <class Index>
std::vector<std::uint32_t> labels_at(std::span<const std::uint32_t> labels,
                                     const std::vector<Index>& rows) {
  std::vector<std::uint32_t> picked;
  for (std::size_t i = 0; i < rows.size() && !labels.empty(); ++i)
    picked.push_back(labels[rows[i]]);
  return picked;
}

void check_labels(std::span<const std::uint32_t> labels, std::size_t rows) {
  if (!labels.empty() && labels.size() != rows) throw Error("there must be one label for each row");
}

struct Choice {
  std::size_t row;
  /// The rows of the pool that it stands for.
  double weight;
  std::array<double, 2> components = {};
};

/// Chooses among a pool of `size` rows, which are in random order.
std::vector<Choice> choose_among(Rows pool, std::size_t size, std::span<const std::uint32_t> labels,
                                 const SampleOptions& options) {
  const std::size_t count = std::min(options.size, size);
  const double weight = real(size) / real(count);
  const Random random(~options.seed, size);
  fill_gaps(pool);
  std::vector<Choice> chosen;
  if (options.method == SampleMethod::emr) {
    const std::size_t classes = std::set(labels.begin(), labels.end()).size();
    if (pool.columns.empty()) throw Error("method emr needs a numeric column");
    const EmrSample sample =
        emr_sample(pool, count, options.mixtures > 0 ? options.mixtures : classes, options.seed);
    for (std::size_t i = 0; i < count; ++i)
      chosen.push_back({sample.rows[i], weight, sample.components[i]});
  } else if (options.method == SampleMethod::uniform || count == size) {
    for (std::size_t row = 0; row < count; ++row) chosen.push_back({row, weight});
  } else if (options.method == SampleMethod::coreset) {
    for (const WeightedRow& pick : coreset(Points(pool, size, labels), count, random)) {
      chosen.push_back({pick.row, pick.weight});
    }
  } else {
    for (const std::uint32_t row :
         thin(Points(pool, size, labels), first_numbers<std::uint32_t>(size), count, random)) {
      chosen.push_back({row, weight});
    }
  }
  return chosen;
}

}  // namespace

SampleMethod parse_sample_method(std::string_view name) {
  return static_cast<SampleMethod>(index_of("method", name, sampling_names));
}

struct Sampler::State {
  SampleOptions options;
  Pool pool;

  template <class Archive>
  void fields(Archive& archive) {
    archive(options.size, options.method, options.pool, options.mixtures, options.seed, pool);
    archive.require(options.method <= SampleMethod::emr && pool.rows().columns.empty());
  }
};

Sampler::Sampler(const SampleOptions& options)
    : state_(
          std::make_unique<State>(State{options, Pool(0, pool_rows_for(options), options.seed)})) {}

Sampler::Sampler(const Sampler& other) : state_(std::make_unique<State>(*other.state_)) {}

Sampler& Sampler::operator=(Sampler other) noexcept {
  state_.swap(other.state_);
  return *this;
}

Sampler::~Sampler() = default;

std::vector<std::size_t> Sampler::offer(std::size_t rows) {
  std::vector<std::size_t> kept;
  with_threads(state_->options.threads,
               [&] { kept = state_->pool.offer({.rows = rows}, {}, real(seen() + rows)); });

  return kept;
}

void Sampler::merge(const Sampler& other) {
  const SampleOptions& ours = state_->options;
  const SampleOptions& theirs = other.state_->options;
  if (ours.size != theirs.size || ours.method != theirs.method || capacity() != other.capacity()) {
    throw Error("cannot merge samplers of different sizes, methods or pools");
  }
  state_->pool.merge(other.state_->pool.tightened());
}

std::uint64_t Sampler::seen() const { return state_->pool.offered(); }

std::size_t Sampler::capacity() const { return pool_rows_for(state_->options); }

std::vector<std::uint64_t> Sampler::candidates() const {
  return state_->pool.tightened().positions();
}

Sample Sampler::choose(const Batch& rows, std::span<const std::uint32_t> labels) const {
  const Pool pool = state_->pool.tightened();
  if (rows.rows != pool.positions().size()) throw Error("there must be one row for each candidate");
  check_labels(labels, rows.rows);
  if (rows.rows == 0) return {};

  const std::vector<std::size_t> order = pool.by_key();
  Rows values(state_->options.method == SampleMethod::uniform ? 0 : rows.columns.size());
  values.append({.rows = rows.rows, .columns = rows.columns}, order);
  std::vector<Choice> chosen;
  with_threads(state_->options.threads, [&] {
    chosen =
        choose_among(std::move(values), order.size(), labels_at(labels, order), state_->options);
  });

  std::ranges::sort(chosen, {}, [&](const Choice& choice) { return order[choice.row]; });
  Sample sample;
  for (const Choice& choice : chosen) {
    sample.picks.push_back(order[choice.row]);
    sample.positions.push_back(pool.positions()[order[choice.row]]);
    sample.weights.push_back(choice.weight * real(seen()) / real(order.size()));
    if (state_->options.method == SampleMethod::emr) sample.components.push_back(choice.components);
  }
  return sample;
}

std::string Sampler::to_bytes() const {
  ContainerWriter file;
  file.add(sampler_tag, *state_);
  return std::move(file).finish();
}

Sampler Sampler::from_bytes(std::string_view bytes) {
  Sampler sampler({.size = 1});
  ContainerReader(bytes).read(sampler_tag, *sampler.state_);
  return sampler;
}

Sample subsample(const Batch& rows, const SampleOptions& options,
                 std::span<const std::uint32_t> labels) {
  check_labels(labels, rows.rows);
  Sampler sampler(options);
  sampler.offer(rows.rows);
  const std::vector<std::uint64_t> positions = sampler.candidates();
  Rows candidates(rows.columns.size());
  candidates.append(rows, std::vector<std::size_t>(positions.begin(), positions.end()));
  return sampler.choose({.rows = positions.size(), .columns = candidates.batch().columns},
                        labels_at(labels, positions));
}

}  // namespace densketch
