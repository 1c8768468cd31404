#include "core/files/text_reader.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>

namespace warpscope {
namespace {

constexpr std::size_t buffer_bytes = 1 << 16;

BadInput unreadable(const std::string& name) {
  return BadInput{fmt::format("{}: cannot read it: {}; check the path", name, std::generic_category().message(errno))};
}

}  // namespace

void TextReader::Closer::operator()(gzFile_s* file) const { gzclose(file); }

TextReader::TextReader(const std::filesystem::path& path, std::stop_token stop)
    : name_(path.string()), stop_(std::move(stop)), buffer_(buffer_bytes) {
  file_.reset(gzopen(path.c_str(), "rb"));
  if (!file_) throw unreadable(name_);
  refill();
  skip_byte_order_mark();
}

TextReader::TextReader(std::string name, std::string_view text) : name_(std::move(name)), unread_(text) {
  skip_byte_order_mark();
}

std::string TextReader::rest_of_line() {
  std::string line;
  rest_of_line(line);
  return line;
}

void TextReader::rest_of_line(std::string& line) {
  line.clear();
  while (peek() != '\n' && peek() != end_of_file) {
    // Only a short stretch is searched. A text may have no '\n' or no '\r' at all, and that search would otherwise
    // cover the whole buffer for every line.
    std::string_view part = unread_.substr(0, 256);
    for (const char line_end : {'\n', '\r'}) part = part.substr(0, part.find(line_end));
    if (line.size() + part.size() > longest_line) throw error("this line is longer than the limit of 1 MiB");
    line += part;
    unread_.remove_prefix(part.size());
  }
}

std::string TextReader::place() const { return fmt::format("{}:{}", name_, line_); }

BadInput TextReader::error(std::string_view cause) const { return BadInput{fmt::format("{}: {}", place(), cause)}; }

bool TextReader::refill() {
  if (!file_) return false;
  if (stop_.stop_requested()) throw error("reading was cancelled");
  const int count = gzread(file_.get(), buffer_.data(), buffer_bytes);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw unreadable(name_);
  if (status != Z_OK) throw error("the gzip data is damaged or cut short; get the file again");
  if (count <= 0) return false;
  unread_ = {buffer_.data(), static_cast<std::size_t>(count)};
  return true;
}

void TextReader::take_line_end() {
  const bool carriage_return = unread_.front() == '\r';
  unread_.remove_prefix(1);
  if (carriage_return && peek() == '\n' && unread_.front() == '\n') unread_.remove_prefix(1);
  ++line_;
}

void TextReader::skip_byte_order_mark() {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  if (unread_.starts_with(mark)) unread_.remove_prefix(mark.size());
}

}  // namespace warpscope
