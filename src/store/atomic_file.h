#pragma once

#include <filesystem>
#include <string_view>

namespace densketch {

/// An output that appears whole or not at all. Bytes go to a temporary file beside the target,
/// which `commit` renames over it; without a commit the target stays as it was. A device or a pipe
/// cannot be replaced, and is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  std::size_t unsent_ = 0;
  bool is_nameless_ = false;
};

void replace_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace densketch
