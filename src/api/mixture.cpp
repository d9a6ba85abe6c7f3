#include "densketch/mixture.h"

#include "api/mixture_checks.h"
#include "base/threads.h"
#include "estimate/mixture/fit.h"
#include "store/container.h"
#include "summary/budget.h"
#include "summary/pool.h"

namespace densketch {
namespace {

constexpr std::string_view state_tag = "GMIX";
constexpr std::string_view fit_tag = "GFIT";

}  // namespace

struct GaussianMixture::State {
  std::size_t columns = 0;
  MixtureOptions options;
  std::size_t pool_rows = 0;
  Pool pool = empty_pool();
  double weight = 0;
  /// Null until it is asked for, and after each update.
  std::shared_ptr<const MixtureFit> fit = nullptr;
  int threads = 0;

  Pool empty_pool() const { return {columns, pool_rows, options.seed}; }

  template <class Archive>
  void fields(Archive& archive) {
    archive(columns, options.components, options.max_components, options.covariance,
            options.tolerance, options.max_iterations, options.starts, options.seeding,
            options.ridge, options.start.weights, options.start.means, options.start.covariances,
            options.seed, pool_rows, pool, weight);
    archive.require(pool_rows > 0 && pool.rows().columns.size() == columns);
  }
};

GaussianMixture::GaussianMixture(std::size_t columns, const MixtureOptions& options,
                                 std::size_t memory) {
  check_options(options, columns);
  const std::size_t pool_rows = pool_rows_within(memory, columns, pool_rows_for(options, columns));
  state_ = std::make_unique<State>(State{columns, options, pool_rows});
}

GaussianMixture::GaussianMixture(const GaussianMixture& other)
    : state_(std::make_unique<State>(*other.state_)) {}

GaussianMixture::GaussianMixture(GaussianMixture&& other) noexcept = default;

GaussianMixture& GaussianMixture::operator=(GaussianMixture other) noexcept {
  state_.swap(other.state_);
  return *this;
}

GaussianMixture::~GaussianMixture() = default;

void GaussianMixture::fit(const Batch& rows) {
  State& state = *state_;
  with_threads(state.threads, [&] {
    const double weight = checked_weight(rows, state.columns);
    if (weight == 0) throw Error("there are no rows whose weight is above zero");
    state.fit = std::make_shared<MixtureFit>(fit_mixture(rows, state.options));
    state.weight = weight;
    state.pool = state.empty_pool();
    state.pool.offer(rows, {}, weight);
  });
}

void GaussianMixture::update(const Batch& rows) {
  State& state = *state_;
  with_threads(state.threads, [&] {
    const double weight = checked_weight(rows, state.columns);
    if (weight == 0) return;
    state.weight += weight;
    state.pool.offer(rows, {}, state.weight);
    state.fit.reset();
  });
}

void GaussianMixture::merge(const GaussianMixture& other) {
  if (&other == this) {
    merge(GaussianMixture(other));
    return;
  }
  if (other.state_->columns != state_->columns) {
    throw Error("cannot merge a mixture of " + std::to_string(other.state_->columns) +
                " columns into one of " + std::to_string(state_->columns));
  }
  if (other.state_->weight == 0) return;
  state_->pool.merge(other.state_->pool);
  state_->weight += other.state_->weight;
  state_->fit.reset();
}

FittedMixture GaussianMixture::fitted() {
  State& state = *state_;
  if (!state.fit) {
    const Rows rows = state.pool.weighted_rows();
    if (rows.size() == 0) throw Error("the mixture has no rows yet");
    with_threads(state.threads, [&] {
      state.fit = std::make_shared<MixtureFit>(fit_mixture(rows.batch(), state.options));
    });
  }
  return {state.fit, state.options.covariance, state.threads};
}

void GaussianMixture::set_threads(int threads) { state_->threads = threads; }

std::string GaussianMixture::to_bytes() const {
  ContainerWriter file;
  file.add(state_tag, *state_);
  if (state_->fit) file.add(fit_tag, *state_->fit);
  return std::move(file).finish();
}

GaussianMixture GaussianMixture::from_bytes(std::string_view bytes) {
  const ContainerReader file(bytes);
  GaussianMixture mixture(1);
  State& state = *mixture.state_;
  file.read(state_tag, state);
  check_options(state.options, state.columns);
  if (file.has(fit_tag)) {
    auto fit = std::make_shared<MixtureFit>();
    file.read(fit_tag, *fit);
    Reader::require(fit->mixture.width() == state.columns);
    state.fit = std::move(fit);
  }
  return mixture;
}

}  // namespace densketch
