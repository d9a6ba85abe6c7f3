#pragma once

#include <cstddef>
#include <cstdlib>
#include <type_traits>
#include <vector>

namespace densketch {

/// Memory aligned to a cache line, to be released by `std::free`. Large blocks ask for huge pages,
/// without which page faults cost as much as a rebuild's arithmetic.
void* allocate_bulk(std::size_t bytes);

template <class T>
struct BulkAllocator {
  using value_type = T;

  BulkAllocator() = default;
  template <class U>
  BulkAllocator(const BulkAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_bulk(count * sizeof(T))); }
  void deallocate(T* items, std::size_t /*count*/) { std::free(items); }
  template <class U>
  void construct(U* /*item*/) {
    static_assert(std::is_trivial_v<U>);
  }
  bool operator==(const BulkAllocator&) const = default;
};

/// A vector for kernels. Unless a value is given, new elements are left uninitialised.
template <class T>
using Buffer = std::vector<T, BulkAllocator<T>>;

}  // namespace densketch
