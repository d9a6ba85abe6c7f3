#pragma once

#include <cstddef>
#include <functional>

namespace densketch {

/// Runs `work` with at most `threads` threads for the parallel loops inside it; 0 is every core.
void with_threads(int threads, const std::function<void()>& work);

/// How many threads a parallel loop would use here.
std::size_t thread_count();

/// Calls `body(begin, end)` on ranges that together make [0, count). A range has about `grain`
/// items or more, so small jobs stay on the calling thread.
void for_ranges(std::size_t count, std::size_t grain,
                const std::function<void(std::size_t, std::size_t)>& body);

/// Calls `body(i)` for each i in [0, count), in parallel. For a few large tasks.
void for_each_task(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace densketch
