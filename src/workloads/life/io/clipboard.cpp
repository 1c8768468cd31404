#include "workloads/life/io/clipboard.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workloads/life/io/readers.hpp"
#include "workloads/life/io/rle_encoder.hpp"

namespace warpscope::life {

std::string to_rle(const Clip& clip, const Rule& rule) {
  RleEncoder encoder(states_of(rule));
  for (const CellRun& run : clip.runs) encoder.add({run.x, run.y}, run.length, run.state);
  return fmt::format("x = {}, y = {}, rule = {}\n{}", clip.size.width, clip.size.height, to_text(rule),
                     encoder.finish());
}

Pattern read_clipboard(std::string_view text) {
  if (trim(text).empty()) throw BadInput("the clipboard holds no text; copy a pattern first");
  if (text.size() > Clip::longest_text) {
    throw BadInput(
        fmt::format("the clipboard holds over {}; save it as a file, and open that", format_bytes(Clip::longest_text)));
  }
  TextReader reader("the clipboard", text);
  return read_pattern(reader);
}

}  // namespace warpscope::life
