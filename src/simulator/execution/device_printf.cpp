#include "simulator/execution/device_printf.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace warpscope::simulator {
namespace {

std::string_view take_while(std::string_view& text, std::string_view letters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(taken.size());
  return taken;
}

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

}  // namespace

int DevicePrintf::print(std::string_view format) {
  while (!format.empty()) {
    const std::size_t plain = std::min(format.find('%'), format.size());
    output_ += format.substr(0, plain);
    format.remove_prefix(plain);
    if (!format.empty()) convert(format);
  }
  return arguments_;
}

std::uint64_t DevicePrintf::take(std::uint32_t bytes) {
  ++arguments_;
  return source_.argument(bytes);
}

template <class Value>
void DevicePrintf::append(const std::string& specification, Value value) {
  constexpr int longest = 1 << 20;  // the size of a card's buffer
  const int length = std::clamp(std::snprintf(nullptr, 0, specification.c_str(), value), 0, longest);
  const std::size_t start = output_.size();
  output_.resize(start + length);
  std::snprintf(output_.data() + start, length + 1, specification.c_str(), value);
}

void DevicePrintf::convert(std::string_view& format) {
  const std::string_view whole = format;
  format.remove_prefix(1);
  std::string specification = "%";
  for (const char letter : take_while(format, "#0- +123456789.*"))
    specification += letter == '*' ? std::to_string(static_cast<int>(take(4))) : std::string(1, letter);
  const std::string_view size = take_while(format, "hlzjt");
  const char conversion = format.empty() ? '\0' : format.front();
  format.remove_prefix(format.empty() ? 0 : 1);

  if (conversion == '%') {
    output_ += '%';
  } else if (is_one_of(conversion, "diouxX") && size.find_first_not_of('h') != std::string_view::npos) {
    append(specification + "ll" + conversion, static_cast<long long>(take(8)));
  } else if (is_one_of(conversion, "diouxXc")) {
    append(specification.append(conversion == 'c' ? "" : size.substr(0, 2)) + conversion, static_cast<int>(take(4)));
  } else if (is_one_of(conversion, "eEfFgGaA")) {
    append(specification + conversion, std::bit_cast<double>(take(8)));
  } else if (conversion == 'p') {
    append(specification + conversion, std::bit_cast<void*>(take(8)));
  } else if (conversion == 's') {
    append(specification + conversion, source_.text(take(8)).c_str());
  } else {
    output_ += whole.substr(0, whole.size() - format.size());
  }
}

}  // namespace warpscope::simulator
