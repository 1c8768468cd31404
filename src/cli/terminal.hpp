#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/stopwatch.hpp"
#include "engine/scene/document.hpp"

namespace warpscope::cli {

// A line on stderr that rewrites itself. It shows only on a terminal, and goes away with this object.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  // Shows the line, unless it was shown a moment ago.
  void update(double share, const std::string& activity);
  void show(std::optional<double> share, const std::string& activity);
  void erase();

 private:
  Stopwatch since_shown_;
  bool shown_ = false;
};

// How many columns a UTF-8 text takes.
std::size_t columns_of(std::string_view text);

// Lines of aligned columns. `alignment` has a '<' or a '>' for each column.
std::string format_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

// An object's plain fields as one line: "generation 4, population 5".
std::string summarise(const Json& report);

}  // namespace warpscope::cli
