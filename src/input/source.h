#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace arrow::io {
class RandomAccessFile;
}

namespace densketch::input {

/// The most that is read from a pipe to learn about its columns, all of which has to be kept.
inline constexpr std::uint64_t max_look_ahead = 256'000'000;

/// The bytes of a file, or of standard input for "-", decompressed if they are gzip or zstd.
/// They can be read more than once: what a pipe gives is kept in a temporary file until
/// `stop_keeping`.
class Source {
 public:
  explicit Source(const std::string& path);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  /// The first few megabytes.
  std::string_view head() const { return head_; }
  /// Gives less than `size` only at the end.
  std::size_t read(char* into, std::size_t size);
  void skip(std::size_t size) { position_ += size; }
  std::optional<double> progress() const;

  void rewind();
  bool may_look_ahead() const { return !is_pipe() || position_ < max_look_ahead; }
  /// Whether looking ahead was ever cut off.
  bool reached_limit() const { return is_pipe() && kept_size_ >= max_look_ahead; }
  void stop_keeping() { keeping_ = false; }
  bool is_pipe() const { return !size_; }

  /// For formats that are indexed from their end. A pipe is first copied whole.
  std::shared_ptr<arrow::io::RandomAccessFile> random_access();

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  void start();
  std::size_t read_raw(char* into, std::size_t size);
  void keep(std::string_view bytes);

  File file_;
  /// Of a regular file, as it is stored.
  std::optional<std::uint64_t> size_;
  std::uint64_t raw_position_ = 0;
  /// The first bytes, which are read early to learn of any compression.
  std::string magic_;
  bool compressed_ = false;
  std::function<std::size_t(char*, std::size_t)> read_decompressed_;

  std::string head_;
  /// A copy of the first `kept_size_` bytes.
  File kept_{nullptr, std::fclose};
  std::uint64_t kept_size_ = 0;
  bool keeping_ = true;
  std::uint64_t position_ = 0;
};

}  // namespace densketch::input
