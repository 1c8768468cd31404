#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "ptx/module.hpp"

namespace warpscope::ptx {
namespace {

// Empty if the name is not a mangled one.
std::string demangled(const std::string& mangled) {
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : "";
}

// The demangler refuses names of more than 1,024 characters, which Thrust's kernels often have. This demangles only the
// qualified name at the start, where each part is its length and then its letters.
std::string demangled_start(const std::string& mangled) {
  const bool is_nested = mangled.starts_with("_ZN");
  std::size_t end = is_nested ? 3 : 2;
  do {
    char* letters = nullptr;
    const std::size_t length = std::strtoul(&mangled[end], &letters, 10);
    if (length == 0) break;
    end = letters - mangled.data();
    if (length >= mangled.size() - end) return "";
    end += length;
  } while (is_nested);
  const std::string name = demangled(mangled.substr(0, end) + (is_nested ? "E" : ""));
  return !name.empty() && mangled[end] == 'I' ? name + "<...>" : name;
}

// The position of the last `wanted` that no bracket encloses, or npos.
std::size_t last_outside_brackets(std::string_view text, char wanted) {
  int parentheses = 0;
  int angles = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    const char c = text[at];
    if (c == ')' || c == '}') ++parentheses;
    if (c == '(' || c == '{') --parentheses;
    // Between parentheses, < and > may be operators.
    if (parentheses == 0 && c == '>') ++angles;
    if (parentheses == 0 && c == '<') --angles;
    if (c == wanted && parentheses == 0 && (angles == 0 || wanted == '(')) return at;
  }
  return std::string_view::npos;
}

bool is_function(std::string_view text) {
  const std::size_t last = text.find_last_of("):>");
  return last != std::string_view::npos && text[last] == ')';
}

std::string_view without_result_and_parameters(std::string_view text) {
  text = text.substr(0, last_outside_brackets(text, '('));
  const std::size_t space = last_outside_brackets(text, ' ');
  if (space == std::string_view::npos || text.substr(0, space).ends_with("operator")) return text;
  return text.substr(space + 1);
}

// Removes the namespaces that the source does not name. nvcc puts static functions in one of its own, and CUB and
// Thrust have one for their version.
std::string without_hidden_namespaces(std::string_view text) {
  std::string name(text);
  for (const std::string_view start : {"(anonymous namespace)", "_INTERNAL_", "CUB_3", "THRUST_3"}) {
    for (std::size_t at = name.find(start); at != std::string::npos; at = name.find(start, at)) {
      const std::size_t end = name.find("::", at);
      const bool starts_a_word = at == 0 || std::string_view(" :<(").find(name[at - 1]) != std::string_view::npos;
      if (starts_a_word && end != std::string::npos) {
        name.erase(at, end + 2 - at);
      } else {
        ++at;
      }
    }
  }
  return name;
}

}  // namespace

std::string readable_name(const std::string& mangled) {
  if (!mangled.starts_with("_Z")) return mangled;
  std::string name = demangled(mangled);
  if (name.empty() && mangled.size() > 1024) name = demangled_start(mangled);
  if (name.empty()) return mangled;
  if (is_function(name)) return without_hidden_namespaces(without_result_and_parameters(name));
  if (mangled.starts_with("_ZZ")) return name.substr(last_outside_brackets(name, ':') + 1);
  return without_hidden_namespaces(name);
}

}  // namespace warpscope::ptx
