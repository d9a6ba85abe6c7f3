#pragma once

#include <span>
#include <string>
#include <string_view>

namespace densketch::cli {

/// Writes to standard output. If the reader has gone, as `head` does, the program ends quietly.
void print(std::string_view bytes);

/// Writes a message to standard error, as one line that is safe for a terminal.
void tell(std::string_view message);
void tell_each(std::span<const std::string> messages);

}  // namespace densketch::cli
