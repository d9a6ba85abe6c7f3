#include "input/packets/columns.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "input/text.h"

namespace densketch::input {
namespace {

double unless_absent(std::int32_t field) { return field == absent ? missing_value : field; }

double whole(const Address& address) {
  return address.size == 0 ? missing_value : address.number();
}

/// The halves of the wavelet paper, which for IPv6 are its first and last 16 bits.
double net(const Address& address) {
  return address.size == 0 ? missing_value : static_cast<double>(address.bits(0, 2));
}

double host(const Address& address) {
  return address.size == 0 ? missing_value : static_cast<double>(address.bits(address.size - 2, 2));
}

/// Times are good to a quarter of a microsecond, so the digits beyond would be noise.
double duration(const Traffic& flow) { return std::round((flow.end - flow.time) * 1e6) / 1e6; }

struct Definition {
  std::string_view name;
  void (*fill)(std::span<const Traffic>, std::vector<double>&);
  Kind kind = Kind::number;
  const Address Endpoints::* address = nullptr;
};

/// A loop of its own for each column, with the getter inlined.
template <class Getter>
constexpr auto each(Getter /*get*/) {
  return +[](std::span<const Traffic> rows, std::vector<double>& numbers) {
    numbers.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
      numbers[i] = static_cast<double>(Getter()(rows[i]));
  };
}

using Row = const Traffic&;

constexpr auto definitions = std::to_array<Definition>({
    {"time", each([](Row row) { return row.time; }), Kind::timestamp},
    {"end", each([](Row row) { return row.end; }), Kind::timestamp},
    {"duration", each([](Row row) { return duration(row); })},
    {"packets", each([](Row row) { return row.packets; })},
    {"bytes", each([](Row row) { return row.bytes; })},
    {"protocol", each([](Row row) { return unless_absent(row.ends.protocol); })},
    {"ttl", each([](Row row) { return unless_absent(row.ttl); })},
    {"tcp_flags", each([](Row row) { return unless_absent(row.tcp_flags); })},
    {"src_ip", each([](Row row) { return whole(row.ends.source); }), Kind::address,
     &Endpoints::source},
    {"dst_ip", each([](Row row) { return whole(row.ends.destination); }), Kind::address,
     &Endpoints::destination},
    {"src_port", each([](Row row) { return unless_absent(row.ends.source_port); })},
    {"dst_port", each([](Row row) { return unless_absent(row.ends.destination_port); })},
    {"src_host", each([](Row row) { return host(row.ends.source); })},
    {"src_net", each([](Row row) { return net(row.ends.source); })},
    {"dst_host", each([](Row row) { return host(row.ends.destination); })},
    {"dst_net", each([](Row row) { return net(row.ends.destination); })},
});

constexpr std::string_view halves = "src_host src_net dst_host dst_net";

const Definition& definition_of(std::string_view name) {
  return *std::ranges::find(definitions, name, &Definition::name);
}

void add_columns(Layout& layout, std::string_view names, Role role) {
  for (const std::string_view name : split(names, ' ')) {
    const Kind kind = definition_of(name).kind;
    layout.declared.push_back({.name = std::string(name),
                               .position = layout.names.size(),
                               .kind = kind,
                               .is_whole = kind == Kind::number && name != "duration"});
    layout.add(std::string(name), role);
  }
}

}  // namespace

Layout traffic_layout(bool of_flows) {
  Layout layout{.unit = "packet"};
  if (of_flows) {
    add_columns(layout, "time duration src_ip dst_ip src_port dst_port packets bytes", Role::data);
    // Flows are given in the order in which they end.
    layout.clock = layout.names.size();
    add_columns(layout, "end protocol tcp_flags", Role::filler);
  } else {
    add_columns(layout, "time bytes protocol ttl tcp_flags src_ip dst_ip src_port dst_port",
                Role::data);
  }
  add_columns(layout, halves, of_flows ? Role::filler : Role::data);
  return layout;
}

Chunk traffic_chunk(std::span<const Traffic> rows, const std::vector<Field>& fields,
                    bool spell_all) {
  Chunk chunk{.rows = rows.size()};
  for (const Field& field : fields) {
    const Definition& definition = definition_of(field.name);
    RawColumn& column = chunk.columns.emplace_back(definition.kind);
    definition.fill(rows, column.numbers);
    if (definition.address == nullptr || !(spell_all || field.is_category)) continue;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Address& address = rows[row].ends.*definition.address;
      if (address.is_ipv6()) column.spell(row, address.text());
    }
  }
  return chunk;
}

}  // namespace densketch::input
