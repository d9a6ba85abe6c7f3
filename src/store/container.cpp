#include "store/container.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>

#include "densketch/options.h"

namespace densketch {
namespace {

constexpr std::string_view signature = "\211DSK\r\n\032\n";
constexpr std::size_t size_offset = signature.size() + sizeof(format_version);
constexpr std::size_t header_size = size_offset + sizeof(std::uint64_t);
constexpr std::size_t checksum_size = sizeof(std::uint64_t);

std::uint64_t checksum_of(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

/// Checks the header, and returns the file size that it states.
std::uint64_t stated_size(std::string_view bytes) {
  if (bytes.empty()) throw Error("not a sketch: it is empty");
  if (!signature.starts_with(bytes.substr(0, signature.size()))) {
    throw Error("not a sketch: expected a .dsk file, such as `densketch fit -o` writes");
  }
  if (bytes.size() < header_size) throw Error("the sketch is truncated");
  std::uint32_t version = 0;
  std::uint64_t size = 0;
  Reader(bytes.substr(signature.size()))(version, size);
  if (version != format_version) {
    throw Error("the sketch has format version " + std::to_string(version) +
                ", and this release reads version " + std::to_string(format_version) +
                "; it is corrupt or needs a newer densketch");
  }
  if (size > 2 * max_memory)
    throw Error("the sketch is corrupt: it claims to be larger than any can be");
  return size;
}

}  // namespace

ContainerWriter::ContainerWriter() : bytes_(signature) {
  Writer writer(bytes_);
  writer(format_version, std::uint64_t{0});
}

void ContainerWriter::set_size(std::size_t at, std::uint64_t size) {
  std::memcpy(&bytes_[at], &size, sizeof size);
}

std::string ContainerWriter::finish() && {
  set_size(size_offset, bytes_.size() + checksum_size);
  Writer writer(bytes_);
  writer(checksum_of(bytes_));
  return std::move(bytes_);
}

ContainerReader::ContainerReader(std::string_view bytes) {
  const std::uint64_t size = stated_size(bytes);
  if (bytes.size() < size || bytes.size() < header_size + checksum_size) {
    throw Error("the sketch is truncated: it has " + std::to_string(bytes.size()) + " of " +
                std::to_string(size) + " bytes");
  }
  const std::string_view covered = bytes.substr(0, bytes.size() - checksum_size);
  std::uint64_t checksum = 0;
  Reader(bytes.substr(covered.size()))(checksum);
  if (bytes.size() != size || checksum != checksum_of(covered)) {
    throw Error("the sketch is corrupt: its checksum does not match");
  }
  for (Reader reader(covered.substr(header_size)); !reader.at_end();) {
    const std::string_view tag = reader.take(4);
    std::uint64_t section_size = 0;
    reader(section_size);
    sections_[tag] = reader.take(section_size);
  }
}

std::string read_container(const std::filesystem::path& path) {
  const auto failure = [] {
    return Error("cannot read: " + std::generic_category().message(errno));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) throw failure();
  // In growing pieces, since the file may be a pipe and its stated size may be false.
  std::string bytes;
  for (std::size_t piece = 1 << 16;; piece = bytes.size()) {
    const std::size_t old = bytes.size();
    bytes.resize(old + piece);
    bytes.resize(old + std::fread(&bytes[old], 1, piece, file.get()));
    if (std::ferror(file.get()) != 0) throw failure();
    if (bytes.size() < old + piece || bytes.size() > stated_size(bytes)) return bytes;
  }
}

}  // namespace densketch
