#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/files/embedded.hpp"
#include "inspect/program.hpp"

// The programs in assets/lessons. Each goes by the name "builtin:" and its file's stem.
namespace warpscope::program {

struct Lesson {
  std::string title;    // "Transpose"
  std::string summary;  // the rest of its first line
  std::string name;     // "builtin:transpose"
  std::string thrust;   // the name of its Thrust version; empty if it has none
  std::string exercise;
};

// In the order of a course.
const std::vector<Lesson>& lessons();

// Throws BadInput if no lesson, Thrust version or exercise has the name.
std::string_view lesson_text(const std::string& name);

// Gives each source that names a lesson its text.
inspect::Program with_lesson_texts(inspect::Program program);

EmbeddedFiles embedded_lessons();

}  // namespace warpscope::program
