#include "user_code/live/user_implementation.hpp"

namespace warpscope::user_code {

Implementation user_implementation(const Contract& contract, std::shared_ptr<Channel> channel, std::string name) {
  const std::string& part = contract.timed_part;
  return {.name = std::move(name),
          .technique = "Your own kernel" + (part.empty() ? "" : ". Its time is " + part),
          .where = Where::device,
          .refusal = contract.refusal,
          .memory_bytes = contract.memory_bytes,
          .start = [start = contract.start, channel = std::move(channel)](
                       std::shared_ptr<const Problem> problem, const Values& /*knobs*/,
                       Context& context) { return start(std::move(problem), channel, context); },
          .timed_part = part,
          .runs_in_worker = true};
}

}  // namespace warpscope::user_code
