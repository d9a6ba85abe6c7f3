#include <arrow/util/compression.h>

#include "base/threads.h"
#include "input/arrow/encoders.h"
#include "input/arrow/support.h"

namespace densketch::input {
namespace {

/// Both formats allow a file of several parts, and these are compressed side by side.
constexpr std::size_t part_bytes = std::size_t{1} << 20;
/// Higher ones are several times slower, for a few per cent.
constexpr int compression_level = 1;

struct Compressor {
  arrow::Compression::type type;
  ByteSink sink;
  std::string pending = {};

  void write(std::string_view bytes) {
    pending += bytes;
    const std::size_t parts = pending.size() / part_bytes;
    if (parts >= 2 * thread_count()) flush(parts);
  }

  /// Even an empty file needs one part.
  void finish() { flush(pending.size() / part_bytes + 1); }

  void flush(std::size_t count) {
    std::vector<std::string> parts(count);
    for_each_task(count, [&](std::size_t i) {
      parts[i] = compressed(std::string_view(pending).substr(i * part_bytes, part_bytes));
    });
    for (const std::string& part : parts) sink(part);
    pending.erase(0, count * part_bytes);
  }

  std::string compressed(std::string_view bytes) const {
    const auto codec = checked(arrow::util::Codec::Create(type, compression_level));
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    std::string part(static_cast<std::size_t>(codec->MaxCompressedLen(std::ssize(bytes), data)), 0);
    part.resize(static_cast<std::size_t>(checked(codec->Compress(
        std::ssize(bytes), data, std::ssize(part), reinterpret_cast<std::uint8_t*>(part.data())))));
    return part;
  }
};

}  // namespace

Encoder<std::string_view> compressor(const std::string& codec, ByteSink sink) {
  const auto state = std::make_shared<Compressor>(
      checked(arrow::util::Codec::GetCompressionType(codec)), std::move(sink));
  return {std::bind_front(&Compressor::write, state), std::bind_front(&Compressor::finish, state)};
}

}  // namespace densketch::input
