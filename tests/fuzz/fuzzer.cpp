// One program for every parser, since each would take seconds to link. FUZZ names the one to run.
// A parser may throw `Error`. Anything else that goes wrong is a fault.

#define XXH_INLINE_ALL
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <cassert>
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>

#include "base/random.h"
#include "base/threads.h"
#include "cli/arguments/conditions.h"
#include "cli/arguments/options.h"
#include "densketch/change.h"
#include "densketch/groups.h"
#include "densketch/sketch.h"
#include "input/csv/footer.h"
#include "input/csv/layout.h"
#include "input/csv/plain.h"
#include "input/packets/flows.h"
#include "input/packets/framing.h"
#include "input/table.h"
#include "input/text.h"

namespace {

using namespace densketch;

void unless_refused(const auto& work) {
  try {
    work();
  } catch (const Error&) {
  }
}

constexpr std::string_view signature = "\211DSK";

/// Gives a file its right size and checksum, or no change would get past them. The files within it,
/// such as those of groups, keep the sizes that they state.
std::string sealed(std::string_view file) {
  constexpr std::size_t size_at = 12;
  constexpr std::size_t word = sizeof(std::uint64_t);
  constexpr std::size_t least = size_at + 2 * word;
  std::string bytes(file);
  std::uint64_t size = bytes.size();
  if (size < least) return bytes;
  std::memcpy(&bytes[size_at], &size, word);
  for (std::size_t at = bytes.size() - least; (at = bytes.rfind(signature, at)) != file.npos;
       --at) {
    std::memcpy(&size, &bytes[at + size_at], word);
    if (size < least || size > bytes.size() - at) continue;
    const std::uint64_t checksum = XXH3_64bits(&bytes[at], size - word);
    std::memcpy(&bytes[at + size - word], &checksum, word);
    if (at == 0) break;
  }
  return bytes;
}

void fuzz_sketch(std::string_view bytes) {
  Sketch sketch = Sketch::from_bytes(sealed(bytes));
  const std::size_t width = sketch.info().columns.size();
  std::vector<double> values(3 * width, 0.25);
  const Batch rows = Batch::of_rows(values, width);
  unless_refused([&] {
    const Density density = sketch.density();
    std::vector<double> out(rows.rows);
    density.logpdf(rows, out);
    density.cdf(0, std::vector{-1e9, 0.0, 1e9}, out);
    density.quantile(width - 1, std::vector{0.0, 0.5, 1.0}, out);
    density.axes(2);
    density.sample(values);
  });
  unless_refused([&] { sketch.merge(Sketch(sketch)); });
  unless_refused([&] { sketch.update(rows); });
  sketch.to_bytes();
}

void fuzz_groups(std::string_view bytes) {
  Groups groups = Groups::from_bytes(sealed(bytes));
  for (const GroupInfo& group : groups.list()) groups.find(group.value)->info();
  const std::vector<double> values(2 * groups.columns().size(), 0.25);
  const std::vector<std::uint32_t> codes = {0, 1};
  const std::vector<std::string> keys = {"a", "new"};
  unless_refused([&] { groups.merged().density(); });
  unless_refused([&] { groups.merge(Groups(groups)); });
  unless_refused(
      [&] { groups.update(Batch::of_rows(values, groups.columns().size()), {codes, keys}); });
  groups.to_bytes();
}

/// A few windows of rows, far from the seeds' own, so that there are checks and alarms to word.
void fuzz_watch(std::string_view bytes) {
  ChangeDetector detector = ChangeDetector::from_bytes(sealed(bytes));
  constexpr std::size_t count = 200;
  const Schema& schema = detector.schema();
  std::vector<double> values(count * schema.numbers.size());
  std::iota(values.begin(), values.end(), 0.5);
  const std::vector<std::uint32_t> codes(count, 0);
  const std::vector<std::string> words = {"a"};
  const std::vector<TextColumn> texts(schema.texts.size(), {codes, words});
  detector.status();
  unless_refused([&] {
    detector.update(Batch::of_rows(values, std::max<std::size_t>(schema.numbers.size(), 1)), texts);
  });
  detector.idle(1e6);
  detector.to_bytes();
}

void fuzz_packets(std::string_view bytes) {
  if (!input::is_capture(bytes)) return;
  input::Framing framing;
  input::FlowTable table({.most_open = 4, .is_two_way = bytes.size() % 2 == 0});
  std::vector<input::Traffic> flows;
  std::uint64_t packets = 0;
  for (; const auto frame = framing.next(bytes); ++packets) {
    // A copy, so that a read past the packet's end is noticed.
    const std::vector<char> own(frame->bytes.begin(), frame->bytes.end());
    input::Traffic packet{.time = frame->time, .end = frame->time};
    input::decode_packet(frame->link, {own.data(), own.size()}, packet);
    table.add(packet, flows);
  }
  assert(framing.wanted() > bytes.size());
  table.flush(SIZE_MAX, flows);
  for (const input::Traffic& flow : flows) packets -= flow.packets;
  assert(packets == table.strays());
}

/// Where the short cuts take a block, they must split it as Arrow's parser does.
void fuzz_dialect(std::string_view bytes) {
  input::shows_layout(bytes);
  const auto [dialect, layout] = input::find_csv_layout(bytes, std::nullopt);
  assert(layout.names.size() == dialect.width);
  for (std::uint64_t line = 1; line < layout.first_line; ++line) input::take_line(bytes);
  std::string text = std::string(bytes) + '\n';
  if (dialect.delimiter == ' ') input::squeeze(text);
  input::cut_footer(text, dialect, /*keep_empty_rows=*/false);

  const std::vector<input::Field> fields = {{.position = dialect.width - 1}};
  const input::Chunk split = input::split_rows(text, dialect, fields);
  for (const std::string_view cell : split.columns[0].cells) input::read_cell(cell);
  if (const auto plain =
          input::read_plain_rows(std::make_shared<std::string>(text), dialect, fields)) {
    assert(plain->columns[0].cells == split.columns[0].cells);
  }
  if (const auto starts = input::find_plain_rows(text, dialect)) {
    assert(starts->size() == split.rows + 1 && split.broken.empty());
  }
}

/// The whole input layer, for what lies between the parsers, and for JSON Lines and .npy.
void fuzz_table(std::string_view bytes) {
  static const int file = ::memfd_create("table", 0);
  if (::ftruncate(file, 0) != 0 || ::pwrite(file, bytes.data(), bytes.size(), 0) < 0) std::abort();
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  unless_refused([&] {
    input::Table({path}, {.time = "", .text_as_categories = true}).read([](auto&&...) {});
  });
  const input::Request request{.purpose = input::Purpose::sample};
  input::KeptRows kept;
  input::Table({path}, request).read_whole([&](const input::PassingRows& rows, auto) {
    if (rows.count > 0) kept.add(rows, std::vector{rows.count - 1}, 0);
  });
  if (kept.size() == 0) return;
  kept.numbers(request);
  for (const input::WholeColumn& column : kept.whole()) column.to_array();
}

void fuzz_query(std::string_view text) {
  const std::vector<ColumnSpec> columns = {{.name = "x"},
                                           {.name = "ip", .notation = Notation::address},
                                           {.name = "time", .notation = Notation::timestamp}};
  for (const std::size_t width : {1, 3}) {
    unless_refused([&] {
      for (const auto& condition : cli::parse_conditions(text, std::span(columns).first(width))) {
        assert(condition.column < width);
      }
    });
  }
  unless_refused([&] { assert(cli::parse_stretch(text).amount > 0); });
  for (const Notation notation : {Notation::number, Notation::timestamp, Notation::date,
                                  Notation::time_of_day, Notation::address}) {
    unless_refused([&] { assert(cli::parse_interval(text, notation).width() >= 0); });
    unless_refused([&] {
      const double value = cli::parse_value(text, notation);
      assert(!spell_briefly(value, notation).empty() && !spell(value, notation).empty());
    });
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const auto fuzz = std::map<std::string, void (*)(std::string_view)>{
      {"sketch", fuzz_sketch},   {"groups", fuzz_groups},   {"watch", fuzz_watch},
      {"packets", fuzz_packets}, {"dialect", fuzz_dialect}, {"table", fuzz_table},
      {"query", fuzz_query}}.at(std::getenv("FUZZ"));
  unless_refused([&] { with_threads(1, [&] { fuzz({data, size}); }); });
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

/// A sketch is mostly grids, and is refused if its length changes. So most changes to one put a
/// telling number near either end, where the sizes and settings are.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  Random random(seed, 0);
  const bool is_sketch =
      size > 2 * sizeof(double) && std::string_view(data, size).starts_with(signature);
  if (!is_sketch || random.below(4) == 0) return LLVMFuzzerMutate(data, size, room);
  constexpr std::array<std::string_view, 8> pieces = {
      "\xff\x7f", "\xef\x7f", "\xf0\xbf", "\xff\xff\xff\xff",
      "\x01",     "\x09",     {"\0", 1},  {"\0\0\0\0\0\0\0\0", 8}};
  const std::string_view piece = pieces.at(random.below(pieces.size()));
  const std::size_t last = size - piece.size();
  const auto depth =
      static_cast<std::size_t>(std::pow(static_cast<double>(last), std::sqrt(random.uniform())));
  piece.copy(data + (random.below(3) == 0 ? last - depth : depth), piece.size());
  return size;
}
