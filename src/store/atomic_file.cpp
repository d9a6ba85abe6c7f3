#include "store/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <string>
#include <system_error>

#include "densketch/error.h"

namespace densketch {

namespace fs = std::filesystem;

constexpr const char* own_descriptors = "/proc/self/fd/";

AtomicFile::AtomicFile(const fs::path& path) : name_(path), target_(path) {
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    // A symbolic link stays a link, and a private file stays private.
    if (exists) target_ = fs::canonical(path);
    const mode_t mode = exists ? old.st_mode & 0777 : 0666;
    temporary_ = target_.parent_path() / (".densketch-" + std::to_string(std::random_device()()));
#ifdef O_TMPFILE
    // A file with no name leaves nothing behind if the program is killed.
    if (fs::exists(own_descriptors)) {
      descriptor_ =
          ::open((target_.parent_path() / ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    }
#endif
    is_nameless_ = descriptor_ >= 0;
    if (!is_nameless_)
      descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (exists && descriptor_ >= 0) ::fchmod(descriptor_, mode);
  }
  if (descriptor_ < 0) fail();
}

AtomicFile::~AtomicFile() {
  ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  // The disk starts on what has been written, so that `commit` has little to wait for.
  constexpr std::size_t most_unsent = 8 << 20;
  if (unsent_ >= most_unsent) {
    ::sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
    unsent_ = 0;
  }
  unsent_ += bytes.size();
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void AtomicFile::commit() {
  if (temporary_.empty()) return;
  if (::fsync(descriptor_) != 0) fail();
  const std::string self = own_descriptors + std::to_string(descriptor_);
  if (is_nameless_ &&
      ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    fail();
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void AtomicFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw Error(name_.string() + ": cannot write: " + cause);
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace densketch
