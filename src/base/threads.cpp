#include "base/threads.h"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace densketch {

void with_threads(int threads, const std::function<void()>& work) {
  static const int cores = tbb::info::default_concurrency();
  if (threads <= 0 || threads >= cores) {
    work();
    return;
  }
  // Making an arena costs more than a small update does, so each caller keeps its last one.
  thread_local tbb::task_arena arena;
  if (!arena.is_active() || arena.max_concurrency() != threads) {
    arena.terminate();
    arena.initialize(threads);
  }
  arena.execute(work);
}

void isolated(const std::function<void()>& work) { tbb::this_task_arena::isolate(work); }

std::size_t thread_count() {
  return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

void for_ranges(std::size_t count, std::size_t grain,
                const std::function<void(std::size_t, std::size_t)>& body) {
  if (count < 2 * grain || thread_count() == 1) {
    if (count > 0) body(0, count);
    return;
  }
  // Static shares send the same range to the same core on every pass, which keeps its cache warm.
  tbb::parallel_for(
      tbb::blocked_range<std::size_t>(0, count, grain),
      [&](const tbb::blocked_range<std::size_t>& range) { body(range.begin(), range.end()); },
      tbb::static_partitioner());
}

void for_each_task(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) {
    body(0);
    return;
  }
  tbb::parallel_for(std::size_t{0}, count, body, tbb::simple_partitioner());
}

}  // namespace densketch
