#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "simulator/model/launch.hpp"

namespace warpscope::simulator {

// Formats as a kernel's printf does: each conversion by the host's C library, with arguments from the device.
class DevicePrintf {
 public:
  struct Source {
    std::function<std::uint64_t(std::uint32_t bytes)> argument;  // takes the next
    std::function<std::string(Address)> text;
  };

  DevicePrintf(const Source& source, std::string& output) : source_(source), output_(output) {}

  // Appends to the output, and returns the number of arguments that it took.
  int print(std::string_view format);

 private:
  // Takes the conversion at the start of `format` off it.
  void convert(std::string_view& format);
  std::uint64_t take(std::uint32_t bytes);
  template <class Value>
  void append(const std::string& specification, Value value);

  const Source& source_;
  std::string& output_;
  int arguments_ = 0;
};

}  // namespace warpscope::simulator
