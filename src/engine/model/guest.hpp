#pragma once

#include <functional>
#include <optional>

#include "engine/model/implementation.hpp"
#include "gpu/trace.hpp"

namespace warpscope {

// A row that is in no workload's table, and whose kernels run in another process: the user's own. Its runs keep their
// bands on the host. This process's events cannot see its kernels, so it times them itself. Its `start` is null.
class Guest : public Implementation {
 public:
  static constexpr const char* row_name = "own";

  Guest() = default;
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;
  virtual ~Guest() = default;

  [[nodiscard]] virtual std::unique_ptr<Run> start_run(std::shared_ptr<const Problem> problem,
                                                       Context& context) const = 0;
  // These call `work`, and tell of the kernels that it launched.
  [[nodiscard]] virtual double time(const std::function<void()>& work) const = 0;
  [[nodiscard]] virtual gpu::Trace trace(const std::function<void()>& work) const = 0;
  // Why its runs only count their steps and compute nothing, or empty. Any thread may ask.
  [[nodiscard]] virtual std::string trouble() const = 0;

  std::string timed_part;  // what its times cover, if that is less than a whole step
};

// Null for any other row.
inline const Guest* as_guest(const Implementation& implementation) {
  return implementation.start == nullptr && implementation.name == Guest::row_name
             ? static_cast<const Guest*>(&implementation)
             : nullptr;
}

// Stands for the guest in a scene that was read. Its knobs `name` and `source` hold the kernel, and it refuses to run.
const Implementation& absent_guest();

}  // namespace warpscope
