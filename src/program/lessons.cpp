#include "program/lessons.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "core/error.hpp"
#include "core/text.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::program {
namespace {

constexpr std::array course{"vector-add", "transpose", "matrix-multiply", "convolution", "stencil", "histogram",
                            "reduction",  "scan",      "streams"};

const EmbeddedFile* lesson_file(std::string_view name) {
  return embedded_lessons().find(fmt::format("assets/lessons/{}.cu", name.substr(user_code::builtin_prefix.size())));
}

// A lesson's first line is "// Title: summary."
Lesson describe_lesson(const char* stem) {
  const std::string name = std::string(user_code::builtin_prefix) + stem;
  std::string_view line = lesson_text(name).substr(2);
  line = line.substr(0, line.find('\n'));
  const std::size_t colon = line.find(':');
  return {std::string(trim(line.substr(0, colon))), std::string(trim(line.substr(colon + 1))), name,
          lesson_file(name + "-thrust") != nullptr ? name + "-thrust" : "", name + "-exercise"};
}

}  // namespace

const std::vector<Lesson>& lessons() {
  static const std::vector<Lesson> all = [] {
    std::vector<Lesson> described(course.size());
    std::ranges::transform(course, described.begin(), describe_lesson);
    return described;
  }();
  return all;
}

std::string_view lesson_text(const std::string& name) {
  if (const EmbeddedFile* file = lesson_file(name)) return file->bytes;
  throw BadInput(fmt::format("there is no lesson {}: give one of {}, or that with -thrust or -exercise",
                             quote(name.substr(user_code::builtin_prefix.size())), fmt::join(course, ", ")));
}

inspect::Program with_lesson_texts(inspect::Program program) {
  for (const std::string& source : program.sources) {
    if (source.starts_with(user_code::builtin_prefix)) program.texts[source] = lesson_text(source);
  }
  return program;
}

}  // namespace warpscope::program
