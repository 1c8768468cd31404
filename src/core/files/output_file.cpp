#include "core/files/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "core/error.hpp"
#include "core/files/destination.hpp"

namespace warpscope {
namespace {

namespace fs = std::filesystem;

MachineError unwritable(const fs::path& path, int code = errno) {
  return MachineError{fmt::format("{}: cannot write it: {}; choose another place", path.string(),
                                  std::generic_category().message(code))};
}

// A pipe or a device is written directly. Anything else is written beside its place, and renamed.
bool is_replaced(const fs::file_status& old) { return fs::is_regular_file(old) || !fs::exists(old); }

// Prefers an unnamed file (O_TMPFILE), which disappears with the process even after a crash. NFS and FAT have no such
// files, so there the file is created as `name`.
std::FILE* open_temporary(const fs::path& name) {
  const int nameless = open((name.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  return nameless >= 0 ? fdopen(nameless, "wb") : std::fopen(name.c_str(), "wbxe");
}

// Links an unnamed temporary file into its folder as `name`. A file that has a name already is left as it is.
bool give_name(int descriptor, const fs::path& name) {
  struct stat facts{};
  if (fstat(descriptor, &facts) != 0) return false;
  const std::string self = fmt::format("/proc/self/fd/{}", descriptor);
  return facts.st_nlink > 0 || linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

void require_writable(const fs::path& path) {
  const auto [descriptor, file] = destination_of(path);
  if (descriptor) {
    const int flags = fcntl(*descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) throw unwritable(path, EBADF);
    return;
  }
  std::error_code error;
  const fs::file_status old = fs::status(file, error);
  if (error && error != std::errc::no_such_file_or_directory) throw unwritable(path, error.value());
  if (fs::is_directory(old)) throw unwritable(path, EISDIR);
  if (fs::exists(old) && access(file.c_str(), W_OK) != 0) throw unwritable(path);
  // An existing file is replaced by renaming, so its folder must be writable too.
  if (is_replaced(old) && access(file.parent_path().c_str(), W_OK) != 0) throw unwritable(path);
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  require_writable(path_);
  const Destination destination = destination_of(path_);
  target_ = destination.file;
  std::error_code absent;
  const fs::file_status old = fs::status(target_, absent);
  if (destination.descriptor) {
    file_.reset(fdopen(fcntl(*destination.descriptor, F_DUPFD_CLOEXEC, 0), "wb"));
  } else if (is_replaced(old)) {
    temporary_ = target_.parent_path() / fmt::format(".warpscope-{:08x}.part", std::random_device{}());
    file_.reset(open_temporary(temporary_));
  } else {
    file_.reset(std::fopen(target_.c_str(), "wbe"));
  }
  if (!file_) throw unwritable(path_);
  if (fs::is_regular_file(old)) fchmod(fileno(file_.get()), static_cast<mode_t>(old.permissions()));
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) throw unwritable(path_);
  // The disk starts on a large file while the rest is being made, so that commit() has little to wait for.
  constexpr std::int64_t stretch = 8 << 20;
  if (temporary_.empty() || bytes.size() < BUFSIZ) return;
  const std::int64_t end = std::ftell(file_.get());
  const std::int64_t from = (end - std::ssize(bytes)) / stretch * stretch;
  if (end - from >= stretch)
    sync_file_range(fileno(file_.get()), from, (end - from) / stretch * stretch, SYNC_FILE_RANGE_WRITE);
}

void OutputFile::commit() {
  if (std::fflush(file_.get()) != 0) throw unwritable(path_);
  if (temporary_.empty()) return;
  const int descriptor = fileno(file_.get());
  if (fsync(descriptor) != 0 || !give_name(descriptor, temporary_) ||
      std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    throw unwritable(path_);
  }
  temporary_.clear();
}

}  // namespace warpscope
