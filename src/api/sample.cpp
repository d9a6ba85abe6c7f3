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
  // A uniform sample chooses nothing. Its spare rows keep shards of one seed from agreeing.
  const std::size_t factor = options.method == SampleMethod::uniform ? 1 : least_pool_factor;
  return std::max(factor * options.size,
                  std::min(most_pool_factor * options.size, cheap_pool_rows));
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

/// The paper's algorithm scans its rows, so they must come in a random `order`.
std::vector<Choice> choose_by_emr(const Batch& rows, const std::vector<std::size_t>& order,
                                  std::size_t count, std::size_t mixtures, std::uint64_t seed) {
  if (rows.columns.empty()) throw Error("method emr needs a numeric column");
  Rows shuffled(rows.columns.size());
  shuffled.append({.rows = rows.rows, .columns = rows.columns}, order);
  for (auto& column : shuffled.columns) fill_gaps(column);
  const EmrSample sample = emr_sample(shuffled, count, mixtures, seed);
  std::vector<Choice> chosen;
  chosen.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    chosen.push_back({order[sample.rows[i]], real(rows.rows) / real(count), sample.components[i]});
  return chosen;
}

/// `rows` and `labels` are those of the pool's positions.
std::vector<Choice> choose_among(const Pool& pool, const Batch& rows,
                                 std::span<const std::uint32_t> labels,
                                 const SampleOptions& options) {
  const std::size_t count = std::min(options.size, rows.rows);
  if (options.method == SampleMethod::emr) {
    const std::size_t classes = std::set(labels.begin(), labels.end()).size();
    const std::size_t mixtures = options.mixtures > 0 ? options.mixtures : classes;
    return choose_by_emr(rows, pool.by_key(), count, mixtures, options.seed);
  }
  std::vector<Choice> chosen;
  chosen.reserve(count);
  const auto evenly = [&](const auto& picks) {
    for (const std::size_t row : std::span(picks).first(count))
      chosen.push_back({row, real(rows.rows) / real(count)});
  };
  std::vector<std::uint32_t> all(rows.rows);
  std::iota(all.begin(), all.end(), 0);
  const Random random(~options.seed, rows.rows);
  if (count == rows.rows) {
    evenly(all);
  } else if (options.method == SampleMethod::uniform) {
    evenly(pool.by_key());
  } else if (options.method == SampleMethod::balanced) {
    evenly(thin(Points(rows, labels), std::move(all), count, random));
  } else {
    for (const WeightedRow& pick : coreset(Points(rows, labels), count, random))
      chosen.push_back({pick.row, pick.weight});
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
  Pool& pool = state_->pool;
  const std::uint64_t first = seen();
  std::vector<std::size_t> kept;
  with_threads(state_->options.threads,
               [&] { kept = pool.offer({.rows = rows}, {}, real(first + rows)); });
  if (kept.size() <= capacity()) return kept;

  // It spares the caller from copying rows that this batch has itself displaced.
  pool = pool.tightened();
  kept.assign(std::ranges::lower_bound(pool.positions(), first), pool.positions().end());
  for (std::size_t& row : kept) row -= first;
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

void Sampler::set_threads(int threads) { state_->options.threads = threads; }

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

  const SampleOptions& options = state_->options;
  std::vector<Choice> chosen;
  with_threads(options.threads, [&] { chosen = choose_among(pool, rows, labels, options); });
  std::ranges::sort(chosen, {}, &Choice::row);
  Sample sample;
  for (const Choice& choice : chosen) {
    sample.picks.push_back(choice.row);
    sample.positions.push_back(pool.positions()[choice.row]);
    sample.weights.push_back(choice.weight * real(seen()) / real(rows.rows));
    if (options.method == SampleMethod::emr) sample.components.push_back(choice.components);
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
  SampleOptions unmerged = options;
  if (options.method == SampleMethod::uniform && options.pool == 0) unmerged.pool = options.size;
  Sampler sampler(unmerged);
  const std::vector<std::size_t> kept = sampler.offer(rows.rows);
  Rows candidates(rows.columns.size());
  candidates.append({.rows = rows.rows, .columns = rows.columns}, kept);
  std::vector<std::uint32_t> classes(labels.empty() ? 0 : kept.size());
  for (std::size_t i = 0; i < classes.size(); ++i) classes[i] = labels[kept[i]];
  return sampler.choose({.rows = kept.size(), .columns = candidates.batch().columns}, classes);
}

}  // namespace densketch
