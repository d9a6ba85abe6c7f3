#include "base/sort.h"

#include <hwy/contrib/sort/vqsort.h>

namespace densketch {
namespace {

template <class T>
void sort(std::span<T> items) {
  thread_local const hwy::Sorter sorter;
  if (!items.empty()) sorter(items.data(), items.size(), hwy::SortAscending());
}

}  // namespace

void sort_values(std::span<double> values) { sort(values); }

void sort_keys(std::span<std::uint64_t> keys) { sort(keys); }

}  // namespace densketch
