#include "input/pipeline.h"

#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>

#include "base/threads.h"

namespace densketch::input {
namespace {

/// Bounds memory on a machine with many cores, where the serial stages are the limit anyway.
constexpr std::size_t most_chunks_in_flight = 16;

/// Errors travel with the work. One that reached TBB would cancel, unannounced, any parallel loop
/// within `deliver`, and which error came out would depend on timing.
struct Attempt {
  Work work;
  std::exception_ptr error;
};

}  // namespace

void run_pipeline(const Scan& scan, const std::function<void(Work&)>& prepare,
                  const std::function<void(const Work&)>& deliver) {
  using Item = std::shared_ptr<Attempt>;
  std::atomic<bool> stopping = false;
  const auto unless_failed = [&](Attempt& attempt, const auto& step) {
    try {
      if (!attempt.error) step(attempt.work);
    } catch (...) {
      attempt.error = std::current_exception();
      stopping = true;
    }
  };

  const auto first = [&](tbb::flow_control& control) {
    Item item = std::make_shared<Attempt>();
    std::optional<Task> task;
    if (!stopping) unless_failed(*item, [&](Work& /*work*/) { task = scan(); });
    if (task) item->work.task = std::move(*task);
    if (!task && !item->error) control.stop();
    return item;
  };
  const auto middle = [&](Item item) {
    unless_failed(*item, prepare);
    return item;
  };
  std::exception_ptr first_error;
  const auto last = [&](const Item& item) {
    if (first_error) return;
    unless_failed(*item, deliver);
    first_error = item->error;
  };

  using enum tbb::filter_mode;
  tbb::parallel_pipeline(std::min(2 * thread_count(), most_chunks_in_flight),
                         tbb::make_filter<void, Item>(serial_in_order, first) &
                             tbb::make_filter<Item, Item>(parallel, middle) &
                             tbb::make_filter<Item, void>(serial_in_order, last));
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace densketch::input
