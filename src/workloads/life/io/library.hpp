#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "workloads/life/io/credits.hpp"

// The classic patterns and rules in assets/patterns.
namespace warpscope::life {

constexpr std::string_view library_prefix = "builtin:";

struct LibraryEntry {
  std::string name;  // "builtin:acorn"
  Credits credits;
};

// In the order of their titles.
std::vector<LibraryEntry> library();

// The RLE of the entry with that name, if there is one.
std::optional<std::string_view> library_text(std::string_view name);

// Returns the error for an unknown name. Its message lists the names in the library.
BadInput not_in_library(std::string_view name);

}  // namespace warpscope::life
