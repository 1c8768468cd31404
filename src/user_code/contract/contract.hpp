#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/model/workload.hpp"
#include "user_code/contract/call.hpp"

// How a workload lets users write their own kernel for it.
//
// The workload fills in a Contract. That gives the kernel's signature, a plain host loop that computes the right
// answer, test cases, and a run that shows the kernel in a pane. The rest of user_code/ knows no workload: it compiles
// the user's text, runs it in a separate process, compares its outputs with the host loop's, and explains any
// difference.
//
// A contract for a kernel that scales a list of numbers would be:
//
//   Contract kernel_contract() {
//     return {.workload = "scale",
//             .files = embedded_files(),
//             .kernel = "scale",
//             .parameters = "const float* in, float* out, int count",
//             .sizes = "int count",
//             .item = "number",
//             .solve = [](const Words& words) { call_with(plain_scale, words); },
//             .cases = scale_cases,  // a Case for each of awkward_counts()
//             .timed_case = [] { return scale_case(1 << 24); },
//             .memory_bytes = [](const Problem& problem) { return 8 * problem.items_per_step; },
//             .start = start_run<UserScaleRun>};  // see user_code/live/user_implementation.hpp
//   }
//
// The workload is then registered as an WithUserKernels, and needs a starter kernel in assets/kernels/scale/starter.cu.
// src/workloads/stack/user_kernel.cpp is a complete example.
namespace warpscope::user_code {

class Channel;

// The one respect in which a test case differs from the ordinary cases. If a kernel passes all the ordinary cases and
// fails this one, the check blames that difference. For example:
//
//   {"pitch", "the pitch differs from the width", "Row y starts at y * pitch, and not at y * width."}
struct Variation {
  std::string code;       // becomes the Finding's code; empty for an ordinary case
  std::string condition;  // completes "It is wrong only when ..."
  std::string advice;     // follows that sentence, and says what to look at
};

// One test case: the arguments for a call of the kernel.
struct Case {
  std::string name;  // shown to the user; usually the size, such as "257x256"
  // The grid of items that the kernel computes, or {count, 1} for a list. The check compares this with the launch's
  // block size, to recognise mistakes such as a grid that was not rounded up.
  Size items;
  Call call;
  Variation variation;
};

// What a workload asks of a user's kernel, and how to check and run one. Users' files depend on `kernel`, `parameters`
// and `sizes`, so those must not change once they are released.
struct Contract {
  std::string workload;  // the workload's name
  EmbeddedFiles files;   // the workload's embedded files, with the examples in assets/kernels/<workload>/
  std::string kernel;    // the name of the __global__ function that the user defines
  // The kernel's parameters, as C++ declares them. The arrays come first, and there may be six at most.
  std::string parameters;
  // The parameters, declared in the same way, that are also passed to the user's configure(), which chooses the grid
  // and the block.
  std::string sizes;
  std::string item;  // what messages call one item of work: "cell", "ray"
  // Set this if the kernel does only part of a step. It completes "Its time is ...": "that of the sort alone".
  std::string timed_part;

  // Computes the right answer on the host, by the plainest loop that has the kernel's signature. See call_with().
  void (*solve)(const Words&) = nullptr;
  // The cases that a kernel is checked on, with the ordinary ones before those that have a Variation. Their outputs are
  // left blank, and the check fills them in with `solve`.
  std::vector<Case> (*cases)() = nullptr;
  // One large case, on which a kernel that has passed the others is checked again and then timed.
  Case (*timed_case)() = nullptr;
  // Optional, for problems with more than one right answer, such as a tie between two nearest samples. It is called
  // when the kernel's `value` differs from the one in `solved`, and returns whether to accept it. `element` is the
  // index in `output`, in reading order.
  bool (*also_right)(const Call& solved, const Array& output, std::int64_t element, double value) = nullptr;

  // The settings that the window loads if the user's kernel cannot run the present problem.
  Values fallback_settings;
  Values simulated_settings;  // the same for a machine with no GPU, and small enough for the simulator
  // Optional. Returns why a kernel with this signature cannot run the problem, or an empty string if it can.
  std::string (*refusal)(const Problem&) = nullptr;
  // The device memory that a run of the problem allocates.
  double (*memory_bytes)(const Problem&) = nullptr;
  // Makes the run that calls the user's kernel in a pane or a race. Use start_run<YourRun>.
  std::unique_ptr<Run> (*start)(std::shared_ptr<const Problem>, std::shared_ptr<Channel>, Context&) = nullptr;

  // Instead of the kernel and configure(), a user may define a host function of this name, with the same parameters. It
  // can use Thrust, or launch several kernels.
  [[nodiscard]] std::string host_function() const { return "launch_" + kernel; }
};

// Splits "const float* in, int count" into its declarations.
std::vector<std::string> declarations_in(std::string_view parameters);
// "in", for "const float* in".
std::string name_declared_by(std::string_view declaration);

// Sizes for the ordinary cases, in two dimensions and in one. They cover each combination of square or oblong with a
// whole or a partial last block, so that the check can tell the cause of a mistake from which sizes fail.
std::vector<Size> awkward_pictures();
std::vector<std::int64_t> awkward_counts();

// The base class through which contract_of() finds an WithUserKernels's contract, so that Workload need not know of
// contracts.
struct ContractHolder {
  Contract contract;
};

// The workload `Base`, made to accept users' kernels. List it in src/workloads/registry.cpp in place of `Base`:
//
//   std::make_shared<user_code::WithUserKernels<StackWorkload, kernel_contract>>()
template <class Base, Contract (*make_contract)()>
class WithUserKernels final : public Base, public ContractHolder {  // NOLINT(misc-multiple-inheritance)
 public:
  WithUserKernels() : ContractHolder{make_contract()} {}
};

// The workload's contract, or null if the workload does not accept users' kernels.
const Contract* contract_of(const Workload& workload);

}  // namespace warpscope::user_code
