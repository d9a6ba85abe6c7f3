#include "input/source.h"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "input/arrow/support.h"
#include "input/packets/framing.h"

namespace densketch::input {
namespace {

constexpr std::size_t magic_size = 4;
/// A header and a row, at their longest.
constexpr std::size_t head_size = 2 * max_row_bytes;
/// The files of /proc claim to be empty.
constexpr std::size_t least_head_size = std::size_t{256} << 10;
/// How long a feed's rows are gathered for. The first are given longer, as they settle the layout.
constexpr std::chrono::milliseconds gathering{5};
constexpr std::chrono::milliseconds first_gathering{10};
/// A feed that gives less than this in that time is slow.
constexpr std::size_t brisk_bytes = std::size_t{32} << 10;

class FunctionStream final : public arrow::io::InputStream {
 public:
  explicit FunctionStream(std::function<std::size_t(char*, std::size_t)> read)
      : read_(std::move(read)) {}

  arrow::Result<std::int64_t> Read(std::int64_t size, void* into) override {
    const auto count =
        static_cast<std::int64_t>(read_(static_cast<char*>(into), static_cast<std::size_t>(size)));
    position_ += count;
    return count;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t size) override {
    auto buffer = checked(arrow::AllocateResizableBuffer(size, memory_pool()));
    check(buffer->Resize(checked(Read(size, buffer->mutable_data()))));
    return buffer;
  }

  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  std::function<std::size_t(char*, std::size_t)> read_;
  std::int64_t position_ = 0;
};

arrow::Compression::type compression_of(std::string_view magic) {
  if (magic.starts_with("\x1f\x8b")) return arrow::Compression::GZIP;
  return magic == "\x28\xb5\x2f\xfd" ? arrow::Compression::ZSTD : arrow::Compression::UNCOMPRESSED;
}

/// Has no name, so nothing is left behind. Unlike `tmpfile`, it obeys TMPDIR.
std::FILE* temporary_file() {
  std::string path = std::filesystem::temp_directory_path() / "densketch-XXXXXX";
  const int descriptor = ::mkstemp(path.data());
  if (descriptor < 0) fail("cannot make a temporary file");
  ::unlink(path.c_str());
  return ::fdopen(descriptor, "w+");
}

/// Copies what `bytes` has from `position` on, and moves the position past it.
std::size_t copy_from(std::string_view bytes, std::uint64_t& position, char* into,
                      std::size_t size) {
  const std::size_t count = position < bytes.size() ? bytes.copy(into, size, position) : 0;
  position += count;
  return count;
}

}  // namespace

std::shared_ptr<arrow::io::InputStream> as_stream(
    std::function<std::size_t(char*, std::size_t)> read) {
  return std::make_shared<FunctionStream>(std::move(read));
}

Source::Source(const std::string& path, const Request& request)
    : request_(request), inlet_(path, request) {
  start();
}

void Source::start() {
  is_feed_ = request_.live && is_pipe();
  wait_for_feed();
  magic_.resize(magic_size);
  magic_.resize(inlet_.read(magic_.data(), magic_size));
  raw_position_ = 0;
  if (is_pipe() && is_capture(magic_)) {
    inlet_.end_when_stopped();
    // Nothing in a copy of packets, or in an answer for each, depends on how they come.
    is_feed_ |= request_.purpose == Purpose::copy || request_.purpose == Purpose::answer;
  }

  read_decompressed_ = std::bind_front(&Source::read_raw, this);
  const auto compression = compression_of(magic_);
  compressed_ = compression != arrow::Compression::UNCOMPRESSED;
  if (compressed_) {
    is_feed_ = false;
    const auto codec = checked(arrow::util::Codec::Create(compression));
    const auto stream = checked(arrow::io::CompressedInputStream::Make(
        codec.get(), as_stream(read_decompressed_), memory_pool()));
    read_decompressed_ = [stream](char* into, std::size_t size) {
      return static_cast<std::size_t>(checked(stream->Read(static_cast<std::int64_t>(size), into)));
    };
  }
  head_.clear();
  extend_head();
}

void Source::extend_head() {
  const std::size_t had = head_.size();
  // Clearing all the room would take longer than reading a small file.
  const std::size_t most = compressed_ ? head_size : inlet_.size().value_or(head_size);
  head_.resize(std::clamp(most, least_head_size, head_size));
  head_.resize(had + read_decompressed_(&head_[had], head_.size() - had));
}

void Source::extend_head_until(const std::function<bool(std::string_view)>& is_enough) {
  while (is_dry_ && !is_enough(head_)) {
    wait_for_feed();
    extend_head();
  }
}

void Source::wait_for_feed() {
  while (is_feed_ && !wait()) {
    if (request_.is_stopped()) throw Error("was stopped while rows were awaited");
  }
}

std::size_t Source::read_raw(char* into, std::size_t size) {
  const std::size_t known = copy_from(magic_, raw_position_, into, size);
  const auto patience =
      is_feed_ ? std::optional(keeping_ ? first_gathering : gathering) : std::nullopt;
  const std::size_t fresh = inlet_.read(into + known, size - known, patience);
  is_dry_ = inlet_.is_dry();
  is_slow_ = is_dry_ && fresh < brisk_bytes;
  raw_position_ += fresh;
  return known + fresh;
}

std::size_t Source::read(char* into, std::size_t size) {
  std::size_t count = read_some(into, size);
  while (count < size && is_dry_) {
    wait_for_feed();
    is_slow_ = false;
    count += read_some(into + count, size - count);
  }
  return count;
}

std::size_t Source::read_some(char* into, std::size_t size) {
  std::size_t count = copy_from(head_, position_, into, size);
  if (position_ < kept_size_) {
    const std::size_t wanted = std::min<std::uint64_t>(size - count, kept_size_ - position_);
    const auto offset = static_cast<off_t>(position_);
    if (::pread(::fileno(kept_.get()), into + count, wanted, offset) < 0) fail("cannot read again");
    count += wanted;
    position_ += wanted;
  }
  is_dry_ = count < size && keeping_ && is_slow_;
  if (count == size || is_dry_) return count;
  const std::size_t fresh = read_decompressed_(into + count, size - count);
  if (keeping_ && is_pipe() && fresh > 0) keep({into + count, fresh});
  position_ += fresh;
  return count + fresh;
}

void Source::keep(std::string_view bytes) {
  if (!kept_) {
    kept_.reset(temporary_file());
    keep(head_);
  }
  std::fwrite(bytes.data(), 1, bytes.size(), kept_.get());
  if (std::fflush(kept_.get()) != 0 || std::ferror(kept_.get()) != 0) {
    fail("cannot write a temporary file");
  }
  kept_size_ += bytes.size();
}

std::optional<double> Source::progress() const {
  const std::uint64_t size = inlet_.size().value_or(0);
  if (size == 0) return std::nullopt;
  return static_cast<double>(raw_position_) / static_cast<double>(size);
}

bool Source::may_look_ahead() const {
  if (is_slow_) return position_ < std::max<std::uint64_t>(head_.size(), kept_size_);
  return !is_pipe() || position_ < max_look_ahead;
}

void Source::rewind() {
  if (position_ > head_.size() && !is_pipe() && !kept_) {
    if (::lseek(inlet_.descriptor(), 0, SEEK_SET) != 0) fail("cannot read again");
    start();
  }
  position_ = 0;
}

std::shared_ptr<arrow::io::RandomAccessFile> Source::random_access() {
  is_feed_ = false;
  const bool needs_copy = is_pipe() || compressed_;
  for (std::string bytes(needs_copy ? head_size : 0, '\0'); !bytes.empty();) {
    bytes.resize(read_decompressed_(bytes.data(), bytes.size()));
    keep(bytes);
  }
  const int descriptor = ::dup(needs_copy ? ::fileno(kept_.get()) : inlet_.descriptor());
  return checked(arrow::io::ReadableFile::Open(descriptor, memory_pool()));
}

}  // namespace densketch::input
