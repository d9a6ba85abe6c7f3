// Numbers the different labels of an Arrow column.

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>
#include <limits>
#include <unordered_map>

#include "api/arrow_arrays.h"
#include "base/threads.h"
#include "densketch/arrow_stream.h"

namespace densketch {
namespace {

constexpr std::uint32_t null_label = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t label_slice_rows = 1 << 17;

/// Gives each different run of bytes a code. They are told apart by a hash of 64 bits.
class Numbering {
 public:
  std::uint32_t code_of(std::string_view bytes) {
    const std::uint64_t hash = XXH3_64bits(bytes.data(), bytes.size());
    auto& recent = recent_[hash % recent_.size()];
    if (recent.first == hash) return recent.second;
    const auto [entry, is_new] =
        codes_.try_emplace(hash, static_cast<std::uint32_t>(values.size()));
    if (is_new) values.emplace_back(bytes);
    recent = *entry;
    return entry->second;
  }

  std::vector<std::string> values;

 private:
  std::vector<std::pair<std::uint64_t, std::uint32_t>> recent_{4096};
  std::unordered_map<std::uint64_t, std::uint32_t> codes_;
};

bool is_text_format(std::string_view format) {
  return format == "u" || format == "U" || format == "vu";
}

bool is_whole_format(std::string_view format) {
  return format.size() == 1 && type_letters.find(format, 2) != std::string_view::npos;
}

/// Calls `work(bytes_at)`, where that gives the bytes of a value from its place in the buffers.
template <class Work>
void with_bytes(const ArrowArray& array, std::string_view format, Work work) {
  const auto buffer = [&](std::size_t index) {
    return static_cast<const char*>(array.buffers[index]);
  };
  const auto by_offsets = [&](const auto* offsets) {
    work([=](std::size_t i) {
      return std::string_view(buffer(2) + offsets[i], buffer(2) + offsets[i + 1]);
    });
  };
  if (format == "u") return by_offsets(static_cast<const std::int32_t*>(array.buffers[1]));
  if (format == "U") return by_offsets(static_cast<const std::int64_t*>(array.buffers[1]));
  if (format == "vu") {
    // A view is a length and the text; or past 12 bytes a length, a prefix, a buffer and an offset.
    return work([=](std::size_t i) {
      const std::uint32_t* view = static_cast<const std::uint32_t*>(array.buffers[1]) + 4 * i;
      return std::string_view(
          view[0] <= 12 ? buffer(1) + 16 * i + 4 : buffer(2 + view[2]) + view[3], view[0]);
    });
  }
  const auto size = static_cast<std::size_t>(type_sizes[type_letters.find(format)]);
  work([=](std::size_t i) { return std::string_view(buffer(1) + i * size, size); });
}

/// Each slice is numbered by itself, and its codes are then replaced by those of `all`.
void number_rows(const ArrowArray& array, std::string_view format, Numbering& all,
                 std::uint32_t* codes) {
  const auto rows = static_cast<std::size_t>(array.length);
  const auto offset = static_cast<std::size_t>(array.offset);
  const void* validity = array.null_count != 0 ? array.buffers[0] : nullptr;
  const auto number_slice = [&](std::size_t begin, std::size_t end, Numbering& numbering) {
    with_bytes(array, format, [&](auto bytes_at) {
      for (std::size_t i = begin; i < end; ++i) {
        const bool is_null = validity != nullptr && !bit_at(validity, offset + i);
        codes[i] = is_null ? null_label : numbering.code_of(bytes_at(offset + i));
      }
    });
  };
  if (rows <= label_slice_rows) return number_slice(0, rows, all);

  const auto values_of_slice = [&](std::size_t begin, std::size_t end) {
    Numbering own;
    number_slice(begin, end, own);
    return std::move(own.values);
  };
  std::vector<std::vector<std::uint32_t>> renumbered;
  for (const std::vector<std::string>& values :
       map_slices(rows, label_slice_rows, values_of_slice)) {
    renumbered.emplace_back();
    for (const std::string& value : values) renumbered.back().push_back(all.code_of(value));
  }
  for_ranges(rows, label_slice_rows, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (codes[i] != null_label) codes[i] = renumbered[i / label_slice_rows][codes[i]];
    }
  });
}

std::uint64_t unsigned_from(std::string_view bytes) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), bytes.size());
  return bits;
}

std::string spelled_whole(std::string_view bytes, char format) {
  const std::size_t unused = 64 - 8 * bytes.size();
  const std::uint64_t bits = unsigned_from(bytes);
  // Signed types have small letters.
  return format < 'a' ? std::to_string(bits)
                      : std::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
}

void number_dictionary(const ArrowArray& array, std::string_view index_format,
                       std::string_view format, Numbering& all, std::span<std::uint32_t> codes) {
  std::vector<std::uint32_t> of_entry(static_cast<std::size_t>(array.dictionary->length));
  number_rows(*array.dictionary, format, all, of_entry.data());
  Numbering indices;
  number_rows(array, index_format, indices, codes.data());
  std::vector<std::uint32_t> of_index;
  of_index.reserve(indices.values.size());
  for (const std::string& index : indices.values)
    of_index.push_back(of_entry.at(unsigned_from(index)));
  for (std::uint32_t& code : codes) code = code == null_label ? code : of_index[code];
}

}  // namespace

std::optional<CodedColumn> ArrowReader::read_labels(int threads) {
  if (is_table_) return {};
  const bool is_dictionary = !index_format_.empty();
  const std::string& format = is_dictionary ? dictionary_format_ : formats_[0];
  if (!is_text_format(format) && !is_whole_format(format)) return {};

  Numbering all;
  CodedColumn labels;
  for (;;) {
    Owned<ArrowArray> array;
    check(stream_.get_next(&stream_, &array));
    if (array.release == nullptr) break;
    const std::size_t first = labels.codes.size();
    labels.codes.resize(first + static_cast<std::size_t>(array.length));
    const std::span codes = std::span(labels.codes).subspan(first);
    with_threads(threads, [&] {
      is_dictionary ? number_dictionary(array, index_format_, format, all, codes)
                    : number_rows(array, format, all, codes.data());
    });
  }
  labels.values = std::move(all.values);
  if (is_whole_format(format)) {
    for (std::string& value : labels.values) value = spelled_whole(value, format[0]);
  }
  return labels;
}

}  // namespace densketch
