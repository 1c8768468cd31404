// The findings in kernels, and in the host's use of their memory. Each faulty case has a twin that differs only in
// being right, and must get no finding.

#include <sched.h>

#include <algorithm>

#include "support/inspecting.hpp"

namespace warpscope::test {
namespace {

// One of the programs that hold many cases. programs/cases.cuh says how they are run.
class Cases {
 public:
  explicit Cases(const std::string& file) : program_(test_program("inspect/programs/" + file)) {}

  [[nodiscard]] Inspection run(const std::vector<std::string>& arguments, std::vector<std::string> flags = {}) const {
    return inspect_program(program_, arguments, std::move(flags));
  }

  void expect_right(const std::string& name) const {
    const Inspection inspection = run({name});
    EXPECT_EQ(inspection.json.at("findings"), Json::array()) << name;
    EXPECT_EQ(inspection.status, 0) << name << ": " << inspection.json.at("unsupported") << inspection.err;
  }

  // The case must give this one finding, at the lines that end in `markers`, with all of `words` in its text.
  void expect_finding(const std::string& name, const std::string& code, const std::vector<std::string>& markers,
                      const std::vector<std::string>& words = {}) const {
    SCOPED_TRACE(name);
    expect_right(name);
    const Inspection inspection =
        code == "time-limit" ? run({name, "wrong"}, {"--time-limit", "1"}) : run({name, "wrong"});
    EXPECT_EQ(inspection.status, 1);
    ASSERT_THAT(inspection.codes(), ::testing::ElementsAre(code)) << inspection.json.at("findings").dump(1);

    // A helper in cases.cuh allocates most arrays. Only the places in the program itself are compared.
    const Json& finding = inspection.json.at("findings").at(0);
    std::vector<int> found;
    for (const Json& place : finding.at("places")) {
      if (place.at("file") == program_.string()) found.push_back(place.at("line"));
    }
    std::vector<int> marked(markers.size());
    std::ranges::transform(markers, marked.begin(), [&](const auto& marker) { return marked_line(program_, marker); });
    if (code == "race" || code == "barrier") {
      // Which of the two places is reached first is the simulator's choice.
      std::ranges::sort(found);
      std::ranges::sort(marked);
    }
    EXPECT_EQ(found, marked);
    for (const std::string& word : words)
      EXPECT_THAT(finding.at("text").get<std::string>(), ::testing::HasSubstr(word));
  }

  void expect_refusal(const std::string& name, const std::string& what) const {
    SCOPED_TRACE(name);
    const Inspection inspection = run({name, "wrong"});
    EXPECT_EQ(inspection.status, 3);
    EXPECT_EQ(inspection.json.at("findings"), Json::array());
    const Json& refusal = inspection.json.at("unsupported").at(0);
    EXPECT_THAT(refusal.at("text").get<std::string>(), ::testing::HasSubstr(what));
    EXPECT_EQ(refusal.at("line"), marked_line(program_, name));
  }

 private:
  std::filesystem::path program_;
};

TEST(KernelFindings, AnOverrunInGlobalMemoryNamesTheArrayItsSizeAndItsAllocation) {
  const Cases cases("addresses.cu");
  cases.expect_finding("past_the_end", "out-of-bounds", {"past_the_end", "past_the_end: array"}, {"numbers", "4,000"});
  cases.expect_finding("without_sizeof", "out-of-bounds", {"past_the_end", "without_sizeof: array"}, {"1,000"});
  cases.expect_finding("before_the_start", "out-of-bounds", {"before_the_start", "before_the_start: array"},
                       {"samples"});
  cases.expect_finding("one_byte_over", "out-of-bounds", {"one_byte_over", "one_byte_over: array"}, {"pixels", "127"});
  cases.expect_finding("device_variable", "out-of-bounds", {"device_variable"}, {"totals", "40"});
}

TEST(KernelFindings, OverrunsAreFoundInEveryOtherMemory) {
  const Cases cases("addresses.cu");
  cases.expect_finding("into_the_next_shared", "out-of-bounds", {"into_the_next_shared"}, {"first", "128"});
  cases.expect_finding("dynamic_shared", "out-of-bounds", {"dynamic_shared"}, {"shared", "64"});
  cases.expect_finding("constant_memory", "out-of-bounds", {"constant_memory"}, {"weights", "12"});
  cases.expect_finding("local_memory", "out-of-bounds", {"local_memory"}, {"local"});
}

TEST(KernelFindings, AnOverrunFromOneLocalArrayIntoAnother) {
  const Cases cases("addresses.cu");
  const auto expect = [&](const std::string& name, const std::vector<std::string>& words) {
    cases.expect_finding(name, "out-of-bounds", {name}, words);
  };
  expect("into_the_next_local", {"reads past the end", "local array, which has 32 bytes", "the index is 8"});
  expect("other_local", {"48 bytes", "the index is 12"});
  expect("local_of_a_caller", {"writes past the end", "20 bytes"});
  expect("before_a_local", {"before the start", "20 bytes", "the index is -1"});
  cases.expect_right("many_locals");
  EXPECT_EQ(cases.run({"many_locals"}).output(), "go. 24\n");
}

TEST(KernelFindings, MisalignedAddresses) {
  const Cases cases("addresses.cu");
  cases.expect_finding("misaligned_global", "misaligned", {"misaligned_global", "misaligned_global: array"}, {"16"});
  cases.expect_finding("misaligned_shared", "misaligned", {"misaligned_shared"}, {"8"});
}

TEST(KernelFindings, HostAndFreedMemory) {
  const Cases cases("addresses.cu");
  cases.expect_finding("host_pointer", "host-pointer", {"copy: load"});
  cases.expect_finding("shallow_copy", "host-pointer", {"shallow_copy"});
  cases.expect_finding("freed", "freed", {"copy: load", "freed: free", "freed: array"});
}

TEST(KernelFindings, AnUnsetValueIsNamedByItsLoadAndItsUse) {
  const Cases cases("unset_values.cu");
  const auto expect = [&](const std::string& name, std::vector<std::string> markers, const std::string& reaches) {
    markers.insert(markers.begin(), {name, name + ": use"});
    cases.expect_finding(name, "uninitialised", markers, {reaches});
  };
  expect("sum_not_cleared", {"allocation"}, "global memory");
  expect("copied_in_part", {"allocation"}, "global memory");
  expect("reaches_an_address", {"allocation"}, "address");
  expect("reaches_a_branch", {}, "branch");
  expect("tile_partly_filled", {}, "tile");
  expect("local_array", {}, "local");
  expect("variable_not_set", {}, "variable");
  cases.expect_finding("counter_not_cleared", "uninitialised", {"counter_not_cleared", "allocation"});
}

TEST(KernelFindings, RacesWithinABlock) {
  const Cases cases("races.cu");
  for (const char* name : {"shared_in_one_warp", "shared_between_warps", "global_in_one_warp", "global_between_warps"})
    cases.expect_finding(name, "race", {"reverse: write", "reverse: read"});
  cases.expect_finding("second_barrier", "race", {"second_barrier: write", "second_barrier: read"}, {"a_tile"});
  cases.expect_finding("cleared_late", "race", {"cleared_late: clear", "cleared_late: add"}, {"bins"});
}

TEST(KernelFindings, RacesBetweenBlocks) {
  const Cases cases("races.cu");
  cases.expect_finding("sum_without_atomic", "race", {"sum", "sum"});
  cases.expect_finding("sum_between_blocks", "race", {"sum", "sum"});
  cases.expect_finding("in_place", "race", {"in_place: read", "in_place: write"});
  cases.expect_finding("different_values", "race", {"different_values", "different_values"});
  cases.expect_finding("missing_fence", "race", {"missing_fence: write", "missing_fence: read"});
}

TEST(HostFindings, MemoryIsTouchedBeforeItsWorkIsWaitedFor) {
  const Cases cases("early_accesses.cu");
  const auto expect = [&](const std::string& name, std::vector<std::string> markers,
                          const std::vector<std::string>& words) {
    markers.push_back(name);
    cases.expect_finding(name, "race", markers, words);
  };
  expect("result", {"twice: write", "managed"},
         {"the host reads what thread 5 of block 1 of twice writes", "cudaDeviceSync"});
  expect("input", {"twice: read", "managed"}, {"At byte 12 ", "the host writes", "twice reads"});
  expect("managed_variable", {"managed_variable: add"}, {"`total`", "updates"});
  expect("copy_back", {"copy_back: copy", "pinned"}, {"reads what cudaMemcpyAsync writes"});
  expect("refill", {"refill: copy", "pinned"}, {"writes what cudaMemcpyAsync reads"});
  expect("chunks", {"chunks: copy", "pinned"}, {"At byte 12,288 ", "stream 2"});
  expect("file_in", {"file_in: copy", "pinned"}, {"the host writes"});
  expect("file_out", {"twice: write", "managed"}, {"the host reads"});
  expect("other_thread", {"twice: write", "managed"}, {"the host reads"});
}

TEST(HostFindings, RightWaysToShareMemoryWithTheDeviceGetNone) {
  const Cases cases("early_accesses.cu");
  for (const char* name : {"ways_to_wait", "flag_for_the_host", "beside_a_result", "rest_of_a_page", "blocked_read",
                           "host_threads", "registered", "own_handler"})
    cases.expect_right(name);
}

TEST(KernelFindings, ThreadsThatWaitAtDifferentBarriers) {
  const Cases cases("endings.cu");
  for (const std::string name : {"barrier_in_a_branch", "barrier_in_a_loop", "warp_never_meets"})
    cases.expect_finding(name, "barrier", {name + ": first", name + ": second"});
}

TEST(KernelFindings, AFailedAssertAndNoEnd) {
  const Cases cases("endings.cu");
  cases.expect_finding("failed_assert", "trap", {"failed_assert"}, {"values[threadIdx.x] < limit"});
  cases.expect_finding("flag_never_set", "time-limit", {"flag_never_set"});
  cases.expect_finding("endless_loop", "time-limit", {"endless_loop"});
}

TEST(KernelFindings, RightWaysToWorkTogetherGetNone) {
  const Cases cases("right_ordering.cu");
  for (const char* name :
       {"atomics", "compare_and_swap_loop", "queue", "spin_lock", "volatile_flag", "last_block", "syncwarp",
        "shuffles_and_votes", "same_value", "early_return", "neighbouring_bytes", "events_and_default_stream"})
    cases.expect_right(name);
}

TEST(KernelFindings, RightUsesOfTheLanguageGetNone) {
  const Cases cases("right_language.cu");
  for (const char* name : {"padded_structures", "bit_fields", "unset_and_dropped", "recursion", "virtual_functions",
                           "function_pointers", "device_malloc", "formats", "halves"})
    cases.expect_right(name);

  const std::string output = cases.run({"formats"}).output();
  const std::string from_kernel = output.substr(0, output.find('\n') + 1);
  EXPECT_THAT(from_kernel, ::testing::HasSubstr("text"));
  EXPECT_EQ(output, from_kernel + from_kernel) << "the second line is the host's";
}

TEST(KernelFindings, LibrariesGetNoneAndAFaultInsideOneIsTheUsersLine) {
  const Cases cases("libraries.cu");
  for (const char* name : {"tiles", "coalesced_groups", "block_reduce_and_scan", "thrust_algorithms"})
    cases.expect_right(name);
  for (const std::string name : {"fault_in_thrust", "fault_in_functor"})
    cases.expect_finding(name, "out-of-bounds", {name, name + ": array"});
}

TEST(KernelFindings, WhatIsNotSimulatedIsRefusedByNameAndLine) {
  const Cases cases("not_simulated.cu");
  cases.expect_refusal("texture_fetch", "texture");
  cases.expect_refusal("tensor_cores", "wmma");
  for (const char* not_reached : {"texture_fetch", "tensor_cores"}) cases.expect_right(not_reached);
  Cases("grid_sync.cu").expect_refusal("grid_sync", "cudaLaunchCooperativeKernel");
}

TEST(KernelFindings, ARacyProgramGivesTheSameReportOnOneCoreAsOnAll) {
  const Cases cases("races.cu");
  const Inspection on_all = cases.run({"any_order"});

  // The programs that this process starts inherit its cores.
  cpu_set_t all;
  cpu_set_t one{};
  ASSERT_EQ(sched_getaffinity(0, sizeof all, &all), 0);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  const Inspection on_one = cases.run({"any_order"});
  ASSERT_EQ(sched_setaffinity(0, sizeof all, &all), 0);

  EXPECT_THAT(on_all.codes(), ::testing::Contains("race"));
  EXPECT_THAT(on_all.output(), ::testing::HasSubstr("thread 51000 has ticket"));
  for (const char* field : {"output", "findings", "launches"}) EXPECT_EQ(on_one.json.at(field), on_all.json.at(field));
}

}  // namespace
}  // namespace warpscope::test
