#include "simulator/model/finding.hpp"

#include <array>

namespace warpscope::simulator {

std::string_view name_of(Code code) {
  constexpr auto names =
      std::to_array<std::string_view>({"launch-refused", "call-failed", "out-of-bounds", "misaligned", "host-pointer",
                                       "freed", "uninitialised", "race", "barrier", "trap", "time-limit"});
  return names.at(static_cast<std::size_t>(code));
}

}  // namespace warpscope::simulator
