#include "user_code/live/channel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "core/text.hpp"
#include "user_code/check/findings.hpp"

namespace warpscope::user_code {
namespace {

// The launches of `more` follow straight on. What lay between them was not the kernel's.
void append(gpu::Trace& trace, const gpu::Trace& more) {
  int first_lane = std::numeric_limits<int>::max();  // host code leaves the worker's own stream empty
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

void Channel::connect(std::shared_ptr<Launcher> launcher) {
  launcher_ = std::move(launcher);
  ++connections_;
  const std::scoped_lock lock(mutex_);
  trouble_.clear();
  printed_.clear();
}

void Channel::halt(std::string reason) {
  const std::scoped_lock lock(mutex_);
  trouble_ = std::move(reason);
}

std::string Channel::trouble() const {
  const std::scoped_lock lock(mutex_);
  return trouble_;
}

std::string Channel::printed() const {
  const std::scoped_lock lock(mutex_);
  return printed_;
}

void Channel::keep_printed(const std::string& text) {
  constexpr std::size_t most_kept = 4096;
  const std::scoped_lock lock(mutex_);
  printed_ += text;
  if (printed_.size() <= most_kept) return;
  const std::size_t excess = printed_.size() - most_kept;
  const std::size_t line_end = printed_.find('\n', excess);
  printed_.erase(0, line_end < printed_.size() - 1 ? line_end + 1 : excess);
}

double Channel::time(const std::function<void()>& work) {
  seconds_ = 0;
  work();
  return seconds_;
}

gpu::Trace Channel::trace(const std::function<void()>& work) {
  trace_.emplace();
  work();
  return std::exchange(trace_, std::nullopt).value_or(gpu::Trace{});
}

void Channel::note(const Launched& launched) {
  seconds_ += launched.seconds;
  if (trace_) append(*trace_, launched.trace);
}

bool LaunchHandle::attempt(const std::function<void(Launcher&)>& work) {
  if (connection_ != channel_.connections_ || !channel_.trouble().empty()) return false;
  try {
    work(*launcher_);
  } catch (const Fault& fault) {
    channel_.halt(explain_fault(fault));
  } catch (const std::exception& error) {
    channel_.halt(describe(error));
  }
  channel_.keep_printed(launcher_->take_printed());
  return channel_.trouble().empty();
}

void LaunchHandle::launch(const Words& words, int repeats) {
  // Only new arguments get a dry run, or the pane would run at the bounds check's speed. Two arrays may have changed
  // places.
  if (!std::ranges::is_permutation(words, dry_run_words_)) launcher_->dry_run(words);
  dry_run_words_ = words;
  const Launched launched = launcher_->launch(words, {.repeats = repeats, .traced = channel_.trace_.has_value()});
  shape_ = launched.shape;
  channel_.note(launched);
}

bool LaunchHandle::call(const Call& call) {
  return attempt([&](Launcher& launcher) {
    launch(placed_.place(launcher, call));
    placed_.fetch(launcher, call);
  });
}

Decomposition LaunchHandle::decomposition(Size items) const {
  if (shape_.blocks() == 0) return undivided(items, "your code has launched nothing yet");
  return undivided(items, fmt::format("{} blocks of {} threads; your code shares out the work",
                                      format_count(shape_.blocks()), format_count(shape_.threads())));
}

UserImplementation::UserImplementation(const Contract& contract) : contract_(contract) {
  name = row_name;
  timed_part = contract.timed_part;
  technique = "Your own kernel" + (timed_part.empty() ? "" : ". Its time is " + timed_part);
  where = Where::device;
  refusal = contract.refusal;
  memory_bytes = contract.memory_bytes;
}

}  // namespace warpscope::user_code
