#pragma once

#include <cstdint>
#include <string>

#include "input/arrow/encoders.h"

namespace densketch::cli {

/// Writes a pcap file of an office's ordinary traffic, with the headers alone. With a scan, it
/// returns a sentence on where that is hidden.
std::string write_traffic(std::uint64_t packets, bool has_scan, std::uint64_t seed,
                          const input::ByteSink& sink);

}  // namespace densketch::cli
