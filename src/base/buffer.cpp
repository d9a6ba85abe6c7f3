#include "base/buffer.h"

#include <sys/mman.h>

#include <new>

namespace densketch {

void* allocate_bulk(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t alignment = bytes >= huge_page / 2 ? huge_page : cache_line;
  const std::size_t size = (bytes + alignment - 1) / alignment * alignment;
  void* memory = std::aligned_alloc(alignment, size);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == huge_page) ::madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace densketch
