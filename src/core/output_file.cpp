#include "core/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "core/error.hpp"

namespace warpscope {
namespace {

namespace fs = std::filesystem;

MachineError unwritable(const fs::path& path, int code = errno) {
  return MachineError{fmt::format("{}: cannot write it: {}; choose another place", path.string(),
                                  std::generic_category().message(code))};
}

}  // namespace

void require_writable(const fs::path& path) {
  std::error_code absent;
  if (fs::is_directory(path, absent)) throw unwritable(path, EISDIR);
  const fs::path decides = fs::exists(path, absent) ? path : path.parent_path() / ".";
  if (access(decides.c_str(), W_OK) != 0) throw unwritable(path);
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(path_) {
  require_writable(path_);
  std::error_code absent;
  const fs::file_status old = fs::status(path_, absent);
  if (fs::is_regular_file(old)) target_ = fs::canonical(path_);
  if (fs::is_regular_file(old) || !fs::exists(old)) {
    temporary_ = target_.parent_path() / fmt::format(".warpscope-{:08x}.part", std::random_device{}());
  }
  file_.reset(temporary_.empty() ? std::fopen(path_.c_str(), "wb") : std::fopen(temporary_.c_str(), "wbx"));
  if (!file_) throw unwritable(path_);
  if (fs::is_regular_file(old)) fs::permissions(temporary_, old.permissions(), absent);
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) throw unwritable(path_);
}

void OutputFile::commit() {
  if (std::fflush(file_.get()) != 0) throw unwritable(path_);
  if (temporary_.empty()) return;
  if (fsync(fileno(file_.get())) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) throw unwritable(path_);
  temporary_.clear();
}

}  // namespace warpscope
