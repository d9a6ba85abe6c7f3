#pragma once

#include <span>
#include <vector>

#include "input/packets/traffic.h"
#include "input/reader.h"

namespace densketch::input {

/// The columns of a table of packets, or of flows.
Layout traffic_layout(bool of_flows);

/// Some of those columns, by name. IPv6 addresses are spelled in categories, and in any column if
/// `spell_all`.
Chunk traffic_chunk(std::span<const Traffic> rows, const std::vector<Field>& fields,
                    bool spell_all);

}  // namespace densketch::input
