#pragma once

#include <vector>

#include "program/monitor.hpp"
#include "program/recording.hpp"

namespace warpscope::program {

// What one launch does to each element of one array.
struct AccessMap {
  struct Entry {
    std::uint32_t reads = 0;
    // The last thread to write it, or else the first to read it.
    std::uint32_t block = 0;
    std::uint16_t thread = 0;
    bool is_written = false;

    [[nodiscard]] bool is_touched() const { return is_written || reads > 0; }
  };

  std::vector<Entry> entries;  // by index
  std::uint32_t most_reads = 0;
  bool is_whole = false;  // the launch ran to its end, and was not stopped by a fault or by the time
};

// Replays all of a captured launch, for a minute at most. Throws BadInput if the array has too many elements.
AccessMap map_accesses(const Recording& recording, std::int64_t launch, const Array& array, const ArrayLayout& layout,
                       const Monitor& monitor = {});

// Whether that takes a second or two at most.
bool is_quick_to_map(const inspect::Launch& launch);

}  // namespace warpscope::program
