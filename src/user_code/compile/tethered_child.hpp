#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/child.hpp"

namespace warpscope::user_code {

// A child process that is killed, with its whole process group, when this object or this process ends in any way.
class TetheredChild {
 public:
  // `variables` are added to the child's environment, each as NAME=VALUE. `descriptors` are as for Child, from 0 to 3.
  TetheredChild(const std::vector<std::string>& command, const std::vector<std::string>& variables,
                std::map<int, int> descriptors);
  TetheredChild(const TetheredChild&) = delete;
  TetheredChild& operator=(const TetheredChild&) = delete;
  ~TetheredChild() { end(); }

  [[nodiscard]] pid_t id() const { return id_; }
  // The status from waitpid(), or nothing while the child is still running. It does not block.
  std::optional<int> status() { return child_->status(); }
  // Kills the process group, and returns the child's status from waitpid().
  int end();

 private:
  Descriptor tether_;
  std::unique_ptr<Child> child_;
  pid_t id_ = 0;
};

}  // namespace warpscope::user_code
