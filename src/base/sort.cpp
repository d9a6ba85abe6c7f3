#include "base/sort.h"

#include <hwy/contrib/sort/vqsort.h>

namespace densketch {

void sort_values(std::span<double> values) {
  thread_local const hwy::Sorter sorter;
  if (!values.empty()) sorter(values.data(), values.size(), hwy::SortAscending());
}

}  // namespace densketch
