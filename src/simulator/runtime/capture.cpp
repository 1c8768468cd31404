#include "simulator/runtime/capture.hpp"

#include <algorithm>
#include <fstream>
#include <future>
#include <string_view>

#include "simulator/runtime/pointers.hpp"

namespace warpscope::simulator::runtime {
namespace {

bool orders_work(std::string_view call) {
  return call.ends_with("Synchronize") || call == "cudaStreamWaitEvent" || call.starts_with("cudaEventRecord");
}

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// A large array is hashed in pieces, on several threads.
std::size_t hash_of(std::string_view bytes) {
  constexpr std::size_t most_pieces = 8;
  const std::size_t piece = std::max<std::size_t>(bytes.size() / most_pieces + 1, 1 << 20);
  const std::hash<std::string_view> hash;
  std::vector<std::future<std::size_t>> later;
  for (std::size_t start = piece; start < bytes.size(); start += piece)
    later.push_back(std::async(hash, bytes.substr(start, piece)));
  std::vector hashes{hash(bytes.substr(0, piece))};
  for (std::future<std::size_t>& each : later) hashes.push_back(each.get());
  return hash(as_text(std::as_bytes(std::span(hashes))));
}

}  // namespace

Capture::Capture(const Settings& settings, Device& device, Reporter& reporter, Allocations& allocations,
                 Modules& modules)
    : folder_(settings.capture_folder),
      first_launch_(settings.first_captured_launch),
      device_(device),
      reporter_(reporter),
      allocations_(allocations),
      modules_(modules) {
  if (!folder_.empty()) allocations.on_change = std::bind_front(&Capture::note_allocation, this);
}

void Capture::end_call(const char* name, const char* error, const std::function<HostCall()>& backtrace) {
  if (folder_.empty()) return;
  CallReport ended = std::exchange(call, {});
  if (orders_work(name)) ended.kind = CallReport::Kind::ordering;
  if ((ended.kind == CallReport::Kind::other && *error == '\0') || ++calls_ > most_captured_calls) return;
  if (ended.name.empty()) ended.name = name;
  ended.call = backtrace();
  ended.error = error;
  reporter_.send(ended);
}

ArrayReport& Capture::report_of(const Region& region) {
  const auto [entry, is_new] = arrays_.try_emplace(region.address);
  ArrayReport& array = entry->second;
  if (!is_new) return array;
  array = {array_count_++, region.address, region.bytes, region.allocated_at};
  for (const Modules::Variable& variable : modules_.loaded_variables()) {
    if (variable.region == &region) std::tie(array.symbol, array.module) = std::pair(variable.symbol, variable.module);
  }
  reporter_.send(array);
  return array;
}

void Capture::note_allocation(const Region& region, bool is_added) {
  call.kind = is_added ? CallReport::Kind::allocation : CallReport::Kind::release;
  if (is_added) arrays_.erase(region.address);
  call.to = report_of(region).number;
  call.bytes = region.bytes;
  if (!is_added) arrays_.erase(region.address);
}

void Capture::note_rows(const void* array, std::size_t row_bytes, std::size_t pitch) {
  const auto found = arrays_.find(address_of(array));
  if (found == arrays_.end()) return;
  found->second.row_bytes = static_cast<std::int64_t>(row_bytes);
  found->second.pitch = static_cast<std::int64_t>(pitch);
  reporter_.send(found->second);
}

void Capture::note_transfer(const Transfer& transfer, const Region* to, const Region* from) {
  if (folder_.empty()) return;
  call.kind = transfer.from ? CallReport::Kind::copy : CallReport::Kind::fill;
  if (to != nullptr) call.to = report_of(*to).number;
  if (from != nullptr) call.from = report_of(*from).number;
  call.bytes = static_cast<std::int64_t>(transfer.extent.width * transfer.extent.height * transfer.extent.depth);
}

bool Capture::save_file(const std::string& name, std::span<const std::byte> bytes) {
  bytes_left_to_write_ -= std::ssize(bytes);
  return bytes_left_to_write_ >= 0 && (std::ofstream(folder_ / name, std::ios::binary) << as_text(bytes)).flush();
}

// Most arrays do not change in a launch, so equal contents are saved once.
std::optional<int> Capture::save_contents(std::span<const std::byte> bytes) {
  const std::pair key(bytes.size(), hash_of(as_text(bytes)));
  if (const auto known = contents_.find(key); known != contents_.end()) return known->second;
  const auto number = static_cast<int>(contents_.size());
  if (!save_file(contents_file(number), bytes)) return std::nullopt;
  return contents_[key] = number;
}

// A kernel can reach any array through a pointer in another, so all are saved.
std::optional<std::vector<ArrayState>> Capture::save_arrays() {
  constexpr std::int64_t least_cost = 64 << 10;  // of an array, since each takes a call and a file
  std::vector<const Region*> regions = allocations_.regions();
  for (const Modules::Variable& variable : modules_.loaded_variables()) regions.push_back(variable.region);
  std::int64_t cost = 0;
  for (const Region* region : regions) cost += std::max(region->bytes, least_cost);
  bytes_left_to_read_ -= cost;
  if (bytes_left_to_read_ < 0 || cost > std::int64_t{1} << 30) return std::nullopt;

  std::vector<ArrayState> states;
  for (const Region* region : regions) {
    device_.look_at(*region, scratch_);
    const std::optional<int> contents = save_contents(scratch_.bytes);
    const std::optional<int> written = scratch_.written.empty() ? -1 : save_contents(scratch_.written);
    if (!contents || !written) return std::nullopt;
    states.push_back({report_of(*region).number, *contents, *written});
  }
  return states;
}

std::optional<LaunchCapture> Capture::begin_launch(std::int64_t number, const Kernel& kernel, const Launch& launch) {
  if (folder_.empty() || number < first_launch_ || ++launches_ > most_captured_launches) return std::nullopt;
  if (bytes_left_to_read_ < 0 || bytes_left_to_write_ < 0) return std::nullopt;
  const int module = modules_.load(*kernel.binary);
  if (saved_modules_.insert(module).second &&
      !save_file(module_file(module), std::as_bytes(std::span(ptx_in(*kernel.binary)))))
    return std::nullopt;
  std::optional<std::vector<ArrayState>> before = save_arrays();
  if (!before) return std::nullopt;
  const std::string_view arguments = as_text(launch.arguments);
  return LaunchCapture{number,
                       module,
                       kernel.name,
                       {arguments.begin(), arguments.end()},
                       launch.dynamic_shared_bytes,
                       std::move(*before)};
}

void Capture::end_launch(LaunchCapture launch) {
  std::optional<std::vector<ArrayState>> after = save_arrays();
  if (!after) return;
  launch.after = std::move(*after);
  reporter_.send(launch);
}

}  // namespace warpscope::simulator::runtime
