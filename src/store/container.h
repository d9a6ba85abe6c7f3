#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "store/archive.h"

namespace densketch {

// The envelope of a .dsk file. All numbers are little-endian.
//
//   bytes 0-7     89 44 53 4B 0D 0A 1A 0A    "DSK", with bytes that a text transfer would change
//   bytes 8-11    format version
//   bytes 12-19   size of the whole file
//   sections      a tag of 4 letters, a size of 8 bytes, and that many bytes
//   last 8 bytes  XXH3 of all before

inline constexpr std::uint32_t format_version = 1;

class ContainerWriter {
 public:
  ContainerWriter();

  template <class Record>
  void add(std::string_view tag, const Record& record) {
    bytes_ += tag;
    const std::size_t size_at = bytes_.size();
    Writer writer(bytes_);
    writer(std::uint64_t{0}, record);
    set_size(size_at, bytes_.size() - size_at - sizeof(std::uint64_t));
  }
  std::string finish() &&;

 private:
  void set_size(std::size_t at, std::uint64_t size);

  std::string bytes_;
};

class ContainerReader {
 public:
  /// Throws unless the bytes are a whole, undamaged file. They must outlive the reader.
  explicit ContainerReader(std::string_view bytes);

  bool has(std::string_view tag) const { return sections_.contains(tag); }

  template <class Record>
  void read(std::string_view tag, Record& record) const {
    Reader::require(has(tag));
    Reader reader(sections_.at(tag));
    reader(record);
    Reader::require(reader.at_end());
  }

 private:
  std::map<std::string_view, std::string_view> sections_;
};

/// The file's bytes. One that is not a sketch is refused before it is read whole.
std::string read_container(const std::filesystem::path& path);

}  // namespace densketch
