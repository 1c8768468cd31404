#pragma once

#include <algorithm>
#include <functional>
#include <list>

#include "support/fixtures.hpp"
#include "user_code/contract/source.hpp"
#include "user_code/worker/bits.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {

inline const Workload& workload_called(std::string_view name) {
  const WorkloadList& workloads = all_workloads();
  return **std::ranges::find(workloads, name, [](const auto& each) { return each->about().name; });
}

inline const user_code::Contract& contract_called(std::string_view name) {
  return *user_code::contract_of(workload_called(name));
}

// The text of a built-in example kernel, with the first match of each pair's first string replaced by its second.
inline std::string changed_example(const std::string& workload, const std::string& example,
                                   const std::vector<std::pair<std::string, std::string>>& changes = {}) {
  std::string text = user_code::read_source(contract_called(workload), "builtin:" + example).text;
  for (const auto& [from, to] : changes) text.replace(text.find(from), from.size(), to);
  return text;
}

// Life's starter kernel, with `statement` inserted at the top of its body.
inline std::string life_that_first(const std::string& statement) {
  return changed_example("life", "starter", {{"  const int x", statement + "\n  const int x"}});
}

// Makes the first block spin for three seconds by the GPU's clock. It always ends, so a failing test cannot hang the
// GPU.
constexpr const char* spin_statement = R"(
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  } while (blockIdx.x + blockIdx.y == 0 && now - start < 3000000000);)";

// A Launcher for tests without a GPU. Its memory is on the host, and its kernel is a host function.
class HostLauncher final : public user_code::Launcher {
 public:
  explicit HostLauncher(std::function<void(const user_code::Words&)> kernel) : kernel_(std::move(kernel)) {}

  user_code::Address allocate(std::int64_t bytes) override { return address_of(blocks_.emplace_back(bytes)); }
  void release(user_code::Address address) noexcept override {
    blocks_.remove_if([address](const std::vector<std::byte>& block) { return address_of(block) == address; });
  }
  void fill(user_code::Address address, std::byte value, std::int64_t bytes) override {
    std::memset(user_code::from_word<void*>(address), static_cast<int>(value), bytes);
  }
  void put(user_code::Address address, std::span<const std::byte> bytes) override {
    std::memcpy(user_code::from_word<void*>(address), bytes.data(), bytes.size());
  }
  void get(user_code::Address address, std::span<std::byte> bytes) override {
    std::memcpy(bytes.data(), user_code::from_word<void*>(address), bytes.size());
  }
  void put_bits(const user_code::ByteRows& rows, const std::uint64_t* words) override {
    for (std::int64_t i = 0; i < user_code::words_in(rows); ++i) user_code::BitWord(rows, i).unpack(words[i]);
  }
  void get_bits(const user_code::ByteRows& rows, std::uint64_t* words) override {
    for (std::int64_t i = 0; i < user_code::words_in(rows); ++i) words[i] = user_code::BitWord(rows, i).pack();
  }

  void dry_run(const user_code::Words& words) override { on_dry_run(words); }
  user_code::Launched launch(std::span<const user_code::Words> sequence,
                             const user_code::LaunchOptions& options) override {
    cold_launches += options.cold ? 1 : 0;
    for (const user_code::Words& words : sequence) kernel_(words);
    return {seconds_a_launch * static_cast<double>(sequence.size()), launches * std::ssize(sequence), shape};
  }
  std::string take_printed() override { return {}; }

  [[nodiscard]] bool holds_memory() const { return !blocks_.empty(); }

  static constexpr double seconds_a_launch = 0.003;
  std::function<void(const user_code::Words&)> on_dry_run = [](const user_code::Words&) {};
  std::int64_t launches = 1;
  int cold_launches = 0;
  gpu::LaunchShape shape{{2, 2, 1}, {32, 8, 1}};

 private:
  static user_code::Address address_of(const std::vector<std::byte>& block) {
    return reinterpret_cast<user_code::Address>(block.data());
  }

  std::function<void(const user_code::Words&)> kernel_;
  std::list<std::vector<std::byte>> blocks_;
};

}  // namespace warpscope::test
