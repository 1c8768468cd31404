#include "engine/model/teaching.hpp"

#include <fmt/format.h>

#include <regex>

#include "core/error.hpp"
#include "core/files/file_name.hpp"
#include "core/files/output_file.hpp"

namespace warpscope {
namespace {

// The file's text, with the header that lies beside it pasted in.
std::string kernel_text(const Workload& workload, const Implementation& implementation) {
  const std::filesystem::path path = implementation.sources.front();
  std::string text(workload.about().files.at(path.string()));
  std::smatch include;
  if (!std::regex_search(text, include, std::regex("#include \"(.*)\"\n"))) return text;
  const std::string header(workload.about().files.at((path.parent_path() / include[1].str()).string()));
  return include.prefix().str() + std::regex_replace(header, std::regex("#pragma once\n+"), "") +
         include.suffix().str();
}

std::string part_name(const Workload& workload, std::string_view file) {
  return fmt::format("assets/programs/{}/{}", workload.about().name, file);
}

}  // namespace

bool has_teaching_kernel(const Implementation& implementation) {
  return !implementation.sources.empty() &&
         std::filesystem::path(implementation.sources.front()).parent_path().filename() == "kernels";
}

std::string general_form_of(const Implementation& implementation, const Run& run) {
  return has_teaching_kernel(implementation) ? run.general_form() : "";
}

std::string whole_program(const Workload& workload, const Implementation& implementation) {
  if (!has_teaching_kernel(implementation)) {
    throw BadInput(
        fmt::format("`{}` has no teaching kernel to export; choose global, shared or thrust", implementation.name));
  }
  const EmbeddedFiles& files = workload.about().files;
  return fmt::format("{}\n{}\n{}", kernel_text(workload, implementation), files.at("assets/programs/harness.cu"),
                     files.at(part_name(workload, "main.cu")));
}

void export_program(const Workload& workload, const Implementation& implementation, const std::filesystem::path& path) {
  if (path != "-" && extension_of(path) != ".cu")
    throw BadInput(path.string() + ": a CUDA program's name must end in .cu");
  const std::string program = whole_program(workload, implementation);
  OutputFile file(path);
  file.write(program);
  file.commit();
}

bool takes_as_users_kernel(const Workload& workload) {
  return workload.about().files.find(part_name(workload, "own.cu")) != nullptr;
}

std::string as_users_kernel(const Workload& workload, const Implementation& implementation) {
  return fmt::format("{}\n{}", kernel_text(workload, implementation),
                     workload.about().files.at(part_name(workload, "own.cu")));
}

}  // namespace warpscope
