#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace densketch {

/// Runs `work` with at most `threads` threads for the parallel loops inside it; 0 is every core.
void with_threads(int threads, const std::function<void()>& work);

/// Runs `work` so that, while this thread waits inside it, it takes up no task from outside. Work
/// that holds a lock needs this, or such a task could wait for the same lock.
void isolated(const std::function<void()>& work);

/// How many threads a parallel loop would use here.
std::size_t thread_count();

/// Calls `body(begin, end)` on ranges that together make [0, count). A range has about `grain`
/// items or more, so small jobs stay on the calling thread.
void for_ranges(std::size_t count, std::size_t grain,
                const std::function<void(std::size_t, std::size_t)>& body);

/// Returns `body(begin, end)` for each slice of `size` items, in order. The slices do not depend on
/// the thread count, so neither does a sum of the results.
template <class Body>
auto map_slices(std::size_t count, std::size_t size, Body body) {
  std::vector<decltype(body(count, count))> results((count + size - 1) / size);
  for_ranges(results.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      results[i] = body(i * size, std::min(count, (i + 1) * size));
  });
  return results;
}

/// Calls `body(i)` for each i in [0, count), in parallel. For a few large tasks.
void for_each_task(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace densketch
