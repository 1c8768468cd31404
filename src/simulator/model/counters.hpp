#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace warpscope::simulator {

// What some code did. docs/inspect.md has the rules of counting.
struct Counters {
  std::int64_t global_load_requests = 0;
  std::int64_t global_load_sectors = 0;
  std::int64_t global_store_requests = 0;
  std::int64_t global_store_sectors = 0;
  std::int64_t shared_requests = 0;
  std::int64_t shared_wavefronts = 0;
  std::int64_t bank_conflicts = 0;
  std::int64_t global_bytes = 0;         // that the lanes of global loads and stores asked for
  std::int64_t atomic_requests = 0;      // in any memory
  std::int64_t warp_instructions = 0;    // of PTX
  std::int64_t thread_instructions = 0;  // the sum of their active lanes
  // The warp instructions that compute, by the unit that they need. Moves are left out, since few survive assembly.
  std::int64_t integer_instructions = 0;
  std::int64_t float_instructions = 0;
  std::int64_t double_instructions = 0;

  [[nodiscard]] std::int64_t global_requests() const { return global_load_requests + global_store_requests; }
  [[nodiscard]] std::int64_t global_sectors() const { return global_load_sectors + global_store_sectors; }
  [[nodiscard]] double active_lanes() const {
    return warp_instructions == 0 ? 0
                                  : static_cast<double>(thread_instructions) / static_cast<double>(warp_instructions);
  }
  Counters& operator+=(const Counters& other);
  bool operator==(const Counters&) const = default;
};

// Each counter, under its name in JSON.
constexpr auto counter_fields = std::to_array<std::pair<std::string_view, std::int64_t Counters::*>>({
    {"global_load_requests", &Counters::global_load_requests},
    {"global_load_sectors", &Counters::global_load_sectors},
    {"global_store_requests", &Counters::global_store_requests},
    {"global_store_sectors", &Counters::global_store_sectors},
    {"shared_requests", &Counters::shared_requests},
    {"shared_wavefronts", &Counters::shared_wavefronts},
    {"bank_conflicts", &Counters::bank_conflicts},
    {"global_bytes", &Counters::global_bytes},
    {"atomic_requests", &Counters::atomic_requests},
    {"warp_instructions", &Counters::warp_instructions},
    {"thread_instructions", &Counters::thread_instructions},
    {"integer_instructions", &Counters::integer_instructions},
    {"float_instructions", &Counters::float_instructions},
    {"double_instructions", &Counters::double_instructions},
});

inline Counters& Counters::operator+=(const Counters& other) {
  for (const auto& [name, field] : counter_fields) this->*field += other.*field;
  return *this;
}

// A library's code counts towards the user's line that it was inlined into. If there is none, as in Thrust's kernels,
// the file is empty and the line is 0.
struct LineCounters {
  std::string file;
  int line = 0;
  Counters counters;

  bool operator==(const LineCounters&) const = default;
};

}  // namespace warpscope::simulator
