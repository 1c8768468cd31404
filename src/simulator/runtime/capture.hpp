#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "simulator/runtime/allocations.hpp"
#include "simulator/runtime/modules.hpp"

namespace warpscope::simulator::runtime {

// Keeps what the window shows of a run: its calls, and every array before and after each launch. It does nothing unless
// the settings give it a folder.
class Capture {
 public:
  Capture(const Settings& settings, Device& device, Reporter& reporter, Allocations& allocations, Modules& modules);

  // The call that is being served. Whatever does its work fills this in, and end_call() sends it.
  CallReport call;
  void end_call(const char* name, const char* error, const std::function<HostCall()>& backtrace);

  void note_transfer(const Transfer& transfer, const Region* to, const Region* from);
  // For the array that this call has just allocated.
  void note_rows(const void* array, std::size_t row_bytes, std::size_t pitch);

  // A card must be idle for both. The first gives nothing if the launch lies outside what can be kept.
  std::optional<LaunchCapture> begin_launch(std::int64_t number, const Kernel& kernel, const Launch& launch);
  void end_launch(LaunchCapture launch);

 private:
  void note_allocation(const Region& region, bool is_added);
  ArrayReport& report_of(const Region& region);
  std::optional<std::vector<ArrayState>> save_arrays();
  std::optional<int> save_contents(std::span<const std::byte> bytes);
  bool save_file(const std::string& name, std::span<const std::byte> bytes);

  const std::filesystem::path folder_;
  const std::int64_t first_launch_;
  Device& device_;
  Reporter& reporter_;
  Allocations& allocations_;
  Modules& modules_;

  std::map<Address, ArrayReport> arrays_;  // those in use
  int array_count_ = 0;
  std::map<std::pair<std::size_t, std::size_t>, int> contents_;  // by size and hash
  std::set<int> saved_modules_;
  Device::Contents scratch_;
  std::size_t calls_ = 0;
  std::size_t launches_ = 0;
  // These bound the time and the disk space that capturing takes.
  std::int64_t bytes_left_to_read_ = std::int64_t{6} << 30;
  std::int64_t bytes_left_to_write_ = std::int64_t{1} << 30;
};

}  // namespace warpscope::simulator::runtime
