#include "user_code/live/channel.hpp"

namespace warpscope::user_code {

void Channel::connect(std::shared_ptr<Launcher> launcher) {
  launcher_ = std::move(launcher);
  ++connections_;
  const std::scoped_lock lock(mutex_);
  failure_.clear();
  printed_.clear();
}

void Channel::halt(std::string reason) {
  const std::scoped_lock lock(mutex_);
  failure_ = std::move(reason);
}

std::string Channel::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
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

}  // namespace warpscope::user_code
