#include "support/fixtures.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "cli/program.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {

void skip_or_fail(const std::string& need, const std::string& reason) {
  // GPU tests are selected by name, so one without "Gpu" in its name would never be run on a GPU.
  const ::testing::TestInfo& test = *::testing::UnitTest::GetInstance()->current_test_info();
  if (need == "gpu") {
    ASSERT_THAT(std::string(test.test_suite_name()) + test.name(), ::testing::HasSubstr("Gpu"));
  }

  const char* required = std::getenv("WARPSCOPE_REQUIRE");
  if (required != nullptr && std::string_view(required).find(need) != std::string_view::npos) {
    FAIL() << "WARPSCOPE_REQUIRE names " << need << ", but " << reason;
  }
  GTEST_SKIP() << reason;
}

std::filesystem::path source_folder() {
  const char* elsewhere = std::getenv("WARPSCOPE_SOURCE_DIR");
  return elsewhere != nullptr ? elsewhere : WARPSCOPE_SOURCE_DIR;
}

Folder::Folder() {
  std::string name = (std::filesystem::temp_directory_path() / "warpscope-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

Folder::~Folder() {
  std::error_code already_gone;
  std::filesystem::remove_all(path_, already_gone);
}

std::string Folder::add(const std::string& name, const std::string& bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return *this / name;
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

gpu::Probe simulated_probe(gpu::Simulation::Checks checks) {
  return gpu::with_simulator({.problem = "this test leaves it off"}, checks);
}

void OnHostAndDevice::SetUp() {
  if (where() == Where::device && !context.has_gpu()) skip_or_fail("gpu", context.probe().problem);
}

std::vector<const Implementation*> OnHostAndDevice::implementations_of(const Workload& workload) {
  std::vector<const Implementation*> implementations;
  for (const Implementation& implementation : workload.about().implementations) {
    if (implementation.where == where()) implementations.push_back(&implementation);
  }
  return implementations;
}

std::string host_or_device(const ::testing::TestParamInfo<Where>& info) {
  return info.param == Where::host ? "Cpu" : "Gpu";
}

Outcome run(const std::vector<std::string>& arguments, const WorkloadList& workloads) {
  std::ostringstream out;
  ::testing::internal::CaptureStderr();
  const ExitStatus status = cli::run_program(arguments, workloads, out);
  return {static_cast<int>(status), out.str(), ::testing::internal::GetCapturedStderr()};
}

Outcome run(const std::vector<std::string>& arguments) { return run(arguments, all_workloads()); }

}  // namespace warpscope::test
