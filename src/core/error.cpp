#include "core/error.hpp"

#include <cstdio>
#include <new>

#include "core/text.hpp"

namespace warpscope {

std::string describe(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "out of memory; choose a smaller size";
  return one_line(error.what());
}

ExitStatus exit_status_of(const std::exception& error) {
  return dynamic_cast<const BadInput*>(&error) != nullptr ? ExitStatus::bad_input : ExitStatus::machine;
}

void tell_user(const std::string& line) noexcept { std::fprintf(stderr, "warpscope: %s\n", line.c_str()); }

}  // namespace warpscope
