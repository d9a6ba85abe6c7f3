#include <fmt/format.h>

#include <algorithm>

#include "densketch/error.h"
#include "input/blocks.h"
#include "input/packets/framing.h"
#include "input/reader.h"
#include "input/text.h"

namespace densketch::input {
namespace {

std::unique_ptr<Reader> open_text(Source& source, const Request& request) {
  // A feed whose rows all begin with a comment mark, such as colours, must not wait for ever.
  source.extend_head_until([](std::string_view head) {
    const std::string_view first = past_comments(head);
    return (!first.empty() && first != "/") || count_line_ends(head) > many_comments;
  });
  const std::string_view head = source.head();
  if (head.size() > max_row_bytes && whole_lines(head.substr(0, max_row_bytes)) == 0 &&
      !head.starts_with('[')) {
    throw Error(fmt::format("line 1 is longer than the limit of {} MiB", max_row_bytes >> 20));
  }
  const std::string_view text = past_comments(head);
  if (text.starts_with('[') && text.find_first_not_of("[ \t\r\n") == text.find('{')) {
    throw Error("is a JSON array, not JSON Lines; `jq -c '.[]'` puts one object on each line");
  }
  return text.starts_with('{') ? open_json_lines(source) : open_csv(source, request);
}

}  // namespace

std::unique_ptr<Reader> open_reader(Source& source, const Request& request) {
  // A feed's first bytes may be only part of a format's mark.
  source.extend_head_until([](std::string_view head) {
    return head.size() >= 8 || head.find('\n') != std::string_view::npos;
  });
  const std::string_view head = source.head();
  if (head.empty()) throw Error("is empty");
  if (is_capture(head)) return open_capture(source, request);
  if (request.flows) throw Error("is not a pcap or pcapng capture, so it has no flows");
  const bool is_binary = head.substr(0, 1024).find('\0') != std::string_view::npos;
  if (head.starts_with("PAR1") && is_binary) return open_parquet(source);
  if (head.starts_with("ARROW1") || head.starts_with("\xff\xff\xff\xff")) return open_arrow(source);
  if (head.starts_with("\x93NUMPY")) return open_npy(source);
  if (is_binary) {
    throw Error("is not UTF-8 text, Parquet, Arrow, .npy or a capture; save it as CSV in UTF-8");
  }
  return open_text(source, request);
}

void check_width(std::size_t columns) {
  if (columns <= max_table_columns) return;
  throw Error("has more than the limit of " + counted(max_table_columns, "column"));
}

}  // namespace densketch::input
