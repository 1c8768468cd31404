#include "program/recording.hpp"

#include <atomic>
#include <cstring>
#include <fstream>

#include "core/error.hpp"

namespace warpscope::program {
namespace {

int next_serial() {
  static std::atomic<int> count = 0;
  return ++count;
}

[[noreturn]] void throw_lost_file(const std::string& path) {
  throw MachineError("the recording's file " + path + " cannot be read; run the program again");
}

}  // namespace

// A constant may be a template's argument, so the arguments are ignored if no kernel has the whole name.
std::int64_t find_launch(const inspect::Report& report, const LaunchName& name) {
  const bool is_known = std::ranges::count(report.launches, name.kernel, &inspect::Launch::kernel) > 0;
  const auto stem_of = [&](std::string_view kernel) { return is_known ? kernel : kernel.substr(0, kernel.find('<')); };
  std::int64_t found = -1;
  for (std::int64_t launch = 0, seen = 0; launch < std::ssize(report.launches) && seen <= name.nth; ++launch) {
    if (stem_of(report.launches[launch].kernel) != stem_of(name.kernel)) continue;
    found = launch;
    ++seen;
  }
  return found;
}

LaunchName name_of_launch(const inspect::Report& report, std::int64_t launch) {
  const std::string& kernel = report.launches.at(launch).kernel;
  return {kernel, std::ranges::count(std::span(report.launches).first(launch), kernel, &inspect::Launch::kernel)};
}

Recording::Recording(Request made_from) : serial(next_serial()), request(std::move(made_from)) {
  request.options.capture_folder = folder_.path();
}

const simulator::LaunchCapture* Recording::capture_of(std::int64_t launch) const {
  const auto found = report.capture.launches.find(launch);
  return found == report.capture.launches.end() || launch < 0 || launch >= std::ssize(report.launches) ? nullptr
                                                                                                       : &found->second;
}

const simulator::ArrayState* Recording::state_of(std::int64_t launch, int array, bool after) const {
  const simulator::LaunchCapture* const capture = capture_of(launch);
  if (capture == nullptr) return nullptr;
  const std::vector<simulator::ArrayState>& states = after ? capture->after : capture->before;
  const auto found = std::ranges::find(states, array, &simulator::ArrayState::array);
  return found == states.end() ? nullptr : &*found;
}

// An array that the launch changed comes first, then one that has a name, then one that an argument points into, then
// the largest.
int Recording::result_of(std::int64_t launch) const {
  const simulator::LaunchCapture* const capture = capture_of(launch);
  if (capture == nullptr || capture->after.empty()) return simulator::no_array;
  const auto rank = [&](const simulator::ArrayState& after) {
    const Array& array = arrays[after.array];
    const simulator::ArrayState* const before = state_of(launch, after.array, false);
    bool is_argument = false;
    for (std::size_t at = 0; at + sizeof array.address <= capture->arguments.size(); at += sizeof array.address) {
      simulator::Address pointer = 0;
      std::memcpy(&pointer, &capture->arguments[at], sizeof pointer);
      is_argument = is_argument || std::cmp_less(pointer - array.address, array.bytes);
    }
    const bool is_changed = before == nullptr || before->contents != after.contents || before->written != after.written;
    return std::tuple(is_changed, array.name.find(' ') == std::string::npos, is_argument, array.bytes, array.number);
  };
  return std::ranges::max(capture->after, {}, rank).array;
}

std::string Recording::file_name(const std::string& path) const {
  const auto found = report.capture.file_names.find(path);
  return found == report.capture.file_names.end() ? "" : found->second;
}

void Recording::read(int contents, std::int64_t offset, std::span<std::byte> bytes) const {
  const std::string path = folder_ / simulator::contents_file(contents);
  std::ifstream file(path, std::ios::binary);
  if (!file.seekg(offset).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) throw_lost_file(path);
}

std::string Recording::ptx_text(int module) const {
  const std::string path = folder_ / simulator::module_file(module);
  std::string text = user_code::contents_of(path);
  if (text.empty()) throw_lost_file(path);
  return text;
}

const ptx::Module& Recording::module(int number) const {
  const std::scoped_lock lock(mutex_);
  if (!modules_.contains(number)) modules_.emplace(number, ptx::read_module(ptx_text(number)));
  return modules_.at(number);
}

}  // namespace warpscope::program
