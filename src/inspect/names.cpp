#include "inspect/names.hpp"

#include <regex>

#include "core/text.hpp"

namespace warpscope::inspect {

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  return format_count(count) + " " + std::string(count == 1 ? one : many);
}

std::string bare_name(std::string_view function) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  if (function.starts_with(anonymous)) function.remove_prefix(anonymous.size());
  function = function.substr(0, function.find_first_of("<(["));
  return std::string(function.substr(function.find_last_of(": ") + 1));
}

bool is_library_kernel(std::string_view kernel) {
  return kernel.starts_with("cub::") || kernel.starts_with("thrust::");
}

std::string short_kernel_name(std::string_view kernel) {
  constexpr std::size_t longest = 48;
  const std::size_t arguments = kernel.find('<');
  if (!is_library_kernel(kernel)) {
    if (kernel.size() <= longest || arguments == std::string_view::npos) return std::string(kernel);
    return std::string(kernel.substr(0, arguments)) + "<…>";
  }
  std::string name = bare_name(kernel);
  // These two run many algorithms. The first template argument, or the namespace, says which.
  if (name == "_kernel_agent") name = bare_name(kernel.substr(arguments + 1));
  if (name == "static_kernel") name = bare_name(kernel.substr(0, kernel.find("::static_kernel")));
  return std::string(kernel.substr(0, kernel.find(':'))) + "::" + name;
}

std::string array_allocated_by(const std::string& source) {
  static const std::regex allocation(R"(cuda(Malloc|HostAlloc)\w*\s*[(<]|_vector\s*<)");
  // cudaMalloc(&name, with or without a cast
  static const std::regex by_call(
      R"(cuda(?:Malloc|HostAlloc)\w*\s*\(\s*(?:\([\w\s*]+\)\s*\(?|\w+_cast<[\w\s*]+>\s*\()?\s*&\s*\(?((?:[\w.\[\]]|->)+)[\s)]*,)");
  // device_vector<T> name, and no second name after it
  static const std::regex by_vector(
      R"(_vector\s*<[^;()=]*>\s*(\w+)\s*(?:\((?:[^()]|\([^()]*\))*\)|\{[^;]*\}|=[^;,]*)?\s*;)");
  const std::string code = source.substr(0, source.find("//"));
  if (std::distance(std::sregex_iterator(code.begin(), code.end(), allocation), {}) != 1) return {};
  std::smatch match;
  return std::regex_search(code, match, by_call) || std::regex_search(code, match, by_vector) ? match.str(1) : "";
}

}  // namespace warpscope::inspect
