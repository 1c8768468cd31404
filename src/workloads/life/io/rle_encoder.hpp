#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>

#include "engine/data/band.hpp"
#include "workloads/life/rules/rule_text.hpp"

namespace warpscope::life {

// Turns runs of cells, given in reading order, into RLE. Several threads can each encode a stretch of the pattern:
// make a part() for each, and append() the parts in order.
class RleEncoder {
 public:
  explicit RleEncoder(int states) : two_states_(states == 2) {}

  [[nodiscard]] static RleEncoder part(int states) {
    RleEncoder encoder(states);
    encoder.is_part_ = true;
    return encoder;
  }

  void add(Point start, std::int64_t length, int state) {
    if (start == open_.end() && state == open_.state) {
      open_.length += length;
    } else {
      close_run();
      open_ = {start, length, state};
    }
  }

  void append(const RleEncoder& part) {
    if (part.first_) {
      add(part.first_->start, part.first_->length, part.first_->state);
      close_run();
      text_ += part.text_;
      written_to_ = part.written_to_;
    }
    if (part.open_.length > 0) add(part.open_.start, part.open_.length, part.open_.state);
  }

  // Returns the lines that are complete, and forgets them.
  std::string take_lines() {
    constexpr std::size_t line_length = 70;
    std::string lines;
    lines.reserve(text_.size() + text_.size() / 32);
    std::string_view rest = text_;
    while (rest.size() > line_length) {
      std::size_t length = line_length;
      while (!ends_item(rest[length - 1])) --length;
      lines.append(rest.substr(0, length)) += '\n';
      rest.remove_prefix(length);
    }
    text_.erase(0, text_.size() - rest.size());
    return lines;
  }

  // Returns all the lines that are left.
  std::string finish() {
    close_run();
    text_ += '!';
    const std::string lines = take_lines();
    return lines + text_ + '\n';
  }

 private:
  struct OpenRun {
    Point start;
    std::int64_t length = 0;
    int state = 0;
    [[nodiscard]] Point end() const { return {start.x + length, start.y}; }
  };

  // A line must not end after a count, or after the first of a state's two letters.
  static bool ends_item(char last) { return (last < '0' || last > '9') && (last < 'p' || last > 'y'); }

  void close_run() {
    if (open_.length == 0) return;
    if (is_part_ && !first_) {
      first_ = open_;
    } else {
      if (open_.start.y > written_to_.y) written_to_.x = 0;
      put(open_.start.y - written_to_.y, '$');
      put(open_.start.x - written_to_.x, two_states_ ? 'b' : '.');
      if (two_states_) {
        put(open_.length, 'o');
      } else {
        put(open_.length, state_letters(open_.state));
      }
    }
    written_to_ = open_.end();
    open_ = {};
  }

  template <class Tag>
  void put(std::int64_t count, const Tag& tag) {
    if (count == 0) return;
    if (count >= 10) {
      text_ += fmt::format_int(count).c_str();
    } else if (count > 1) {
      text_ += static_cast<char>('0' + count);
    }
    text_ += tag;
  }

  bool two_states_;
  bool is_part_ = false;
  std::optional<OpenRun> first_;  // of a part: not in its text, since how it is written depends on the run before
  std::string text_;              // without line ends
  Point written_to_;              // just past the last run in the text
  OpenRun open_;                  // not written yet, because the next run may continue it
};

}  // namespace warpscope::life
