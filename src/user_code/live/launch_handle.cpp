#include "user_code/live/launch_handle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/error.hpp"
#include "core/text.hpp"
#include "user_code/check/findings.hpp"

namespace warpscope::user_code {
namespace {

// Appends `more` to `trace` with no gap, since the time between two batches of launches was not spent in the kernel.
void append(gpu::Trace& trace, const gpu::Trace& more) {
  // Lanes are renumbered from 0, because a user's host code uses other streams and leaves the worker's lane empty.
  int first_lane = std::numeric_limits<int>::max();
  for (const gpu::Span& span : more.spans) first_lane = std::min(first_lane, span.lane);
  for (gpu::Span span : more.spans) {
    span.lane -= first_lane;
    span.start += trace.seconds;
    span.end += trace.seconds;
    if (trace.spans.size() < gpu::Trace::most_spans) trace.spans.push_back(span);
  }
  for (const gpu::KernelFacts& facts : more.kernels) {
    const auto known = std::ranges::find(trace.kernels, facts.name, &gpu::KernelFacts::name);
    if (known == trace.kernels.end()) {
      trace.kernels.push_back(facts);
      continue;
    }
    known->launches += facts.launches;
    known->seconds_a_launch += (facts.seconds_a_launch - known->seconds_a_launch) * facts.launches / known->launches;
    known->blocks = std::max(known->blocks, facts.blocks);
  }
  trace.seconds += more.seconds;
  trace.operations += more.operations;
}

}  // namespace

LaunchHandle::LaunchHandle(std::shared_ptr<Channel> channel)
    : channel_(std::move(channel)), launcher_(channel_->launcher_), connection_(channel_->connections_) {}

bool LaunchHandle::call(const Call& call) {
  return attempt([&](Launcher& launcher) {
    const Words words = placed_.place(launcher, call);
    placed_arrays_.clear();
    for (const Array& array : call.arrays) placed_arrays_.push_back({array.name, array.type, array.shape});
    launch(std::array{words});
    placed_.fetch(launcher, call);
  });
}

bool LaunchHandle::attempt(const std::function<void(Launcher&)>& work) {
  if (connection_ != channel_->connections_ || !failure().empty()) return false;
  try {
    work(*launcher_);
  } catch (const Fault& fault) {
    channel_->halt(explain_fault(fault));
  } catch (const std::exception& error) {
    channel_->halt(describe(error));
  }
  channel_->keep_printed(launcher_->take_printed());
  return failure().empty();
}

void LaunchHandle::launch(std::span<const Words> sequence) {
  // Bounds checks are slow, so only new arguments get a dry run. The same arrays in another order, as when two buffers
  // are swapped, do not count as new.
  if (!std::ranges::is_permutation(sequence.front(), dry_run_words_)) launcher_->dry_run(sequence.front());
  dry_run_words_ = sequence.front();
  const Launched launched =
      launcher_->launch(sequence, {.cold = std::exchange(cold_, false), .traced = trace_.has_value()});
  shape_ = launched.shape;
  seconds_ += launched.seconds;
  if (trace_) append(*trace_, launched.trace);
}

double LaunchHandle::time(const std::function<void()>& work) {
  seconds_ = 0;
  work();
  return seconds_;
}

gpu::Trace LaunchHandle::trace(const std::function<void()>& work) {
  trace_.emplace();
  work();
  return std::exchange(trace_, std::nullopt).value_or(gpu::Trace{});
}

Decomposition LaunchHandle::decomposition(Size items) const {
  if (shape_.blocks() == 0) return undivided(items, "your code has launched nothing yet");
  return undivided(items, fmt::format("{} blocks of {} threads; your code shares out the work",
                                      format_count(shape_.blocks()), format_count(shape_.threads())));
}

std::vector<KernelArray> LaunchHandle::arrays(const Region& items) const {
  std::vector<KernelArray> all;
  for (const Array& array : placed_arrays_) {
    const GuardedArray& placed = placed_.arrays().at(all.size());
    KernelArray& described = all.emplace_back(array.name, from_word<const void*>(placed.address()), placed.bytes());
    described.storage = {.pitch = array.pitch(), .unit_bytes = array.element_bytes()};
    if (array.shape.width != items.width || array.shape.height != items.height) continue;
    described.items = items;
    described.plane_bytes = array.pitch() * array.shape.height;
  }
  return all;
}

}  // namespace warpscope::user_code
