#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "input/inlet.h"
#include "input/request.h"

namespace arrow::io {
class RandomAccessFile;
}

namespace densketch::input {

/// The most that is read from a pipe to learn about its columns, all of which has to be kept.
inline constexpr std::uint64_t max_look_ahead = 256'000'000;

/// The bytes of a file, or of standard input for "-", decompressed if they are gzip or zstd.
/// They can be read more than once: what a pipe gives is kept in a temporary file until
/// `stop_keeping`. A feed is a pipe, not compressed, of which the request wants live rows.
class Source {
 public:
  Source(const std::string& path, const Request& request);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  /// The first few megabytes, or as much of them as a feed has given.
  std::string_view head() const { return head_; }
  /// Waits for more of a feed, until the head is enough or can grow no more.
  void extend_head_until(const std::function<bool(std::string_view)>& is_enough);
  /// Gives less than `size` only at the end.
  std::size_t read(char* into, std::size_t size);
  /// The same, but it waits for a feed for only a few milliseconds.
  std::size_t read_some(char* into, std::size_t size);
  /// Whether the last read ran out of bytes before the end.
  bool is_dry() const { return is_dry_; }
  /// Waits until a read would find bytes or the end, but no longer than `idle_period`.
  bool wait() { return inlet_.wait(idle_period); }
  void skip(std::size_t size) { position_ += size; }
  std::optional<double> progress() const;

  void rewind();
  bool may_look_ahead() const;
  /// Whether looking ahead was ever cut off.
  bool reached_limit() const { return is_pipe() && kept_size_ >= max_look_ahead; }
  void stop_keeping() { keeping_ = false; }
  bool is_pipe() const { return !inlet_.size(); }
  bool is_feed() const { return is_feed_; }
  const Inlet& inlet() const { return inlet_; }
  /// Whether the request was stopped, and the bytes do not simply end there.
  bool is_abandoned() const { return request_.is_stopped() && !inlet_.was_ended(); }

  /// For formats that are indexed from their end. A pipe is first copied whole.
  std::shared_ptr<arrow::io::RandomAccessFile> random_access();

 private:
  void start();
  void extend_head();
  void wait_for_feed();
  std::size_t read_raw(char* into, std::size_t size);
  void keep(std::string_view bytes);

  const Request& request_;
  Inlet inlet_;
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

  bool is_feed_ = false;
  bool is_dry_ = false;
  /// Whether the feed has been too slow to look any further ahead in.
  bool is_slow_ = false;
};

}  // namespace densketch::input
