#include "workloads/stack/io/stacking.hpp"

#include <sstream>

namespace warpscope::test {

StackSaved::StackSaved() {
  std::filesystem::copy(source_folder() / "tests/workloads/stack/saved", folder.path(),
                        std::filesystem::copy_options::recursive);
}

std::shared_ptr<const Problem> StackSaved::prepare(const std::string& inputs, Values values) const {
  std::string paths;
  std::istringstream names(inputs);
  for (std::string name; names >> name;) paths += (paths.empty() ? "" : "\n") + folder / name;
  values.set("input", paths);
  return workload.prepare(values, {});
}

Numbers StackSaved::result(const std::string& inputs, const Values& values) {
  return result_of(solve(workload, {&workload.implementation("cpu")}, prepare(inputs, values), context), context);
}

Numbers StackSaved::plane_values(const std::string& inputs, const Values& values) {
  const stack::Index step = stack::as_stack(*prepare(inputs, values)).plane_pixels();
  const Numbers all = result(inputs, values);
  Numbers firsts;
  for (stack::Index i = 0; i < std::ssize(all); i += step) firsts.push_back(all[i]);
  return firsts;
}

std::string StackSaved::save(const std::string& inputs, const std::string& name, const Values& values) {
  const Output& output = workload.result_output();
  const auto problem = prepare(inputs, values);
  output.check_name(folder / name);
  output.check_result(*problem, folder / name);
  output.save(*problem, solve(workload, {&workload.implementation("cpu")}, problem, context).run(), folder / name,
              context);
  return folder / name;
}

stack::Cube StackSaved::read_back(const std::string& path) {
  return stack::read_inputs(path, {}, {stack::Grouping::apart});
}

void StackSaved::add(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories((folder.path() / name).parent_path());
  static_cast<void>(folder.add(name, bytes));
}

}  // namespace warpscope::test
