#include "input/blocks.h"

#include <fmt/format.h>

#include <utility>

#include "input/text.h"

namespace densketch::input {
namespace {

/// Small enough to stay in a core's cache from reading to conversion.
constexpr std::size_t block_size = std::size_t{256} << 10;
/// How much is read beyond a block, to learn whether it is the last.
constexpr std::size_t margin = std::size_t{16} << 10;

Task failure(const std::string& cause) {
  return {[cause] { return Chunk{.fatal = Fault{.cause = cause}}; }};
}

struct Cutter {
  Source& source;
  std::function<std::size_t(std::string_view)> whole_rows;
  /// Shared by the tasks, since it may hold a great many fields.
  std::shared_ptr<const std::function<Chunk(Block)>> decode;
  std::string pending = {};

  std::optional<Task> operator()() {
    for (std::size_t size = block_size; size <= max_row_bytes; size *= 2) {
      if (!fill(size + margin)) return source.is_dry() ? task_so_far() : last_task();
      std::size_t end = whole_rows(std::string_view(pending).substr(0, size));
      if (end == 0) continue;
      if (pending.compare(end - 1, 2, "\r\n") == 0) ++end;
      return task(end, false);
    }
    return failure(fmt::format("a row is longer than the limit of {} MiB, or has an unclosed quote",
                               max_row_bytes >> 20));
  }

  /// Returns whether the source had that much.
  bool fill(std::size_t size) {
    const std::size_t had = pending.size();
    if (had >= size) return true;
    pending.resize(size);
    pending.resize(had + source.read_some(&pending[had], size - had));
    return pending.size() == size;
  }

  std::optional<Task> task_so_far() {
    const std::size_t end = whole_rows(settled_part(pending));
    return end == 0 ? Task{} : task(end, false);
  }

  std::optional<Task> last_task() {
    if (pending.empty()) return std::nullopt;
    if (!pending.ends_with('\n')) pending += '\n';
    const std::size_t end = whole_rows(pending);
    return end == 0 ? failure("a quote is never closed") : task(end, true);
  }

  Task task(std::size_t end, bool last) {
    Block block{std::exchange(pending, pending.substr(end)), last};
    block.text.resize(end);
    return {[decode = decode, block = std::move(block)]() mutable {
              return (*decode)(std::move(block));
            },
            source.progress()};
  }
};

}  // namespace

std::size_t whole_lines(std::string_view text) { return text.find_last_of("\r\n") + 1; }

std::string_view settled_part(std::string_view text) {
  return text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0));
}

std::size_t start_of_text(std::string_view head) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  return head.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
}

bool is_idle_line(std::string_view line) {
  line = trimmed(line);
  return line.empty() || line.starts_with('#') || line.starts_with("//");
}

std::string_view past_comments(std::string_view head) {
  head.remove_prefix(start_of_text(head));
  for (std::string_view rest = head; !head.empty() && is_idle_line(take_line(rest));) head = rest;
  return trimmed(head);
}

Scan scan_blocks(Source& source, std::function<std::size_t(std::string_view)> whole_rows,
                 std::function<Chunk(Block)> decode) {
  return Cutter{source, std::move(whole_rows),
                std::make_shared<const std::function<Chunk(Block)>>(std::move(decode))};
}

}  // namespace densketch::input
