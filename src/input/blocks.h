#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "input/reader.h"

namespace densketch::input {

/// Whole rows of a text table, each with its line end.
struct Block {
  std::string text;
  /// The last block holds at least the last few kilobytes, so a footer lies wholly in it.
  bool last = false;
};

/// The size of the whole lines at the start of `text`.
std::size_t whole_lines(std::string_view text);

/// Without a last carriage return, which in a feed must wait for any line feed of its own.
std::string_view settled_part(std::string_view text);

/// Where the table begins in the head of a text file, which is past any byte-order mark.
std::size_t start_of_text(std::string_view head);

/// Whether a line is blank, or a comment after # or //.
bool is_idle_line(std::string_view line);
/// From the first character of the first line that is not idle.
std::string_view past_comments(std::string_view head);
/// Zeek begins with eight lines that have a comment mark, but so may a row of data.
inline constexpr std::size_t many_comments = 16;

/// Cuts the rest of `source` into blocks, and makes a task of decoding each.
Scan scan_blocks(Source& source, std::function<std::size_t(std::string_view)> whole_rows,
                 std::function<Chunk(Block)> decode);

}  // namespace densketch::input
