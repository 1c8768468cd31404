#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/model/workload.hpp"
#include "user_code/contract/call.hpp"

namespace warpscope::user_code {

class Channel;

// The one thing in which a case is unlike the ordinary ones. If only such cases fail, that thing is the cause.
struct Variation {
  std::string code;       // of the finding; empty for an ordinary case
  std::string condition;  // completes "It is wrong only when ..."
  std::string advice;
};

struct Case {
  std::string name;  // its size
  Size items;        // in one row, unless they are a picture
  Call call;
  Variation variation;
};

// What a workload asks of a user's kernel, and how it checks and runs one. The signature is a promise to users.
struct Contract {
  std::string workload;
  EmbeddedFiles files;     // the workload's, with the examples in assets/kernels/
  std::string kernel;      // the host function has "launch_" before this name
  std::string parameters;  // as C++ declares them
  std::string sizes;       // those of them that configure() takes, likewise
  std::string item;        // "cell"
  std::string timed_part;  // as Implementation::timed_part

  // The plainest host loop with the kernel's signature.
  void (*solve)(const Words&) = nullptr;
  // The ordinary ones first. Their outputs are not filled in.
  std::vector<Case> (*cases)() = nullptr;
  Case (*timed_case)() = nullptr;
  // Whether a number that is not the solved one is as good. `element` counts in reading order. May be null.
  bool (*also_right)(const Call& solved, const Array& output, std::int64_t element, double value) = nullptr;

  Values showcase;  // a setup for the window, if the kernel cannot run the present one
  std::string (*refusal)(const Problem&) = nullptr;
  double (*memory_bytes)(const Problem&) = nullptr;
  std::unique_ptr<Run> (*start)(std::shared_ptr<const Problem>, std::shared_ptr<Channel>, Context&) = nullptr;

  [[nodiscard]] std::string host_function() const { return "launch_" + kernel; }
};

// Sizes that tell causes apart: square or not, and in whole blocks or not, each with each.
std::vector<Size> awkward_pictures();
std::vector<std::int64_t> awkward_counts();

struct Offer {
  Contract contract;
};

// A workload that takes users' kernels.
template <class Base, Contract (*make_contract)()>
class Offering final : public Base, public Offer {  // NOLINT(misc-multiple-inheritance): Workload need not know of it
 public:
  Offering() : Offer{make_contract()} {}
};

// Null if it takes none.
const Contract* contract_of(const Workload& workload);

}  // namespace warpscope::user_code
