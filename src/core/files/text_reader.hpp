#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

struct gzFile_s;

namespace warpscope {

// Streams a text file, gzipped or not, a character at a time. Every kind of line end reads as '\n', and a UTF-8
// byte-order mark is dropped.
class TextReader {
 public:
  static constexpr int end_of_file = -1;
  static constexpr std::size_t longest_line = 1 << 20;  // for rest_of_line()

  explicit TextReader(const std::filesystem::path& path, std::stop_token stop = {});
  // Reads `text`, which must outlive the reader.
  TextReader(std::string name, std::string_view text);

  int peek() {
    if (unread_.empty() && !refill()) return end_of_file;
    return unread_.front() == '\r' ? '\n' : static_cast<unsigned char>(unread_.front());
  }

  int get() {
    const int character = peek();
    if (character == '\n') {
      take_line_end();
    } else if (character != end_of_file) {
      unread_.remove_prefix(1);
    }
    return character;
  }

  // Reads up to the end of the line. The line end itself stays unread, so that error() still names this line.
  std::string rest_of_line();
  void rest_of_line(std::string& line);  // the same, but it reuses the memory of `line`

  // For a parser that takes many characters at once. buffered() is some of the unread bytes, with their line ends as
  // the file has them, and is empty only at the end of the file. skip() takes some of those, which hold `lines` line
  // ends. It must not part a carriage return from its line feed.
  std::string_view buffered() { return unread_.empty() && !refill() ? std::string_view() : unread_; }
  void skip(std::size_t bytes, std::int64_t lines) {
    unread_.remove_prefix(bytes);
    line_ += lines;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string place() const;                     // "name:line"
  [[nodiscard]] BadInput error(std::string_view cause) const;  // "name:line: cause"

 private:
  struct Closer {
    void operator()(gzFile_s* file) const;
  };

  bool refill();
  void take_line_end();
  void skip_byte_order_mark();

  std::string name_;
  std::stop_token stop_;
  std::unique_ptr<gzFile_s, Closer> file_;
  std::vector<char> buffer_;
  std::string_view unread_;
  std::int64_t line_ = 1;
};

}  // namespace warpscope
