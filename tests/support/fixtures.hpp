#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "engine/data/context.hpp"
#include "engine/model/workload.hpp"
#include "engine/model/workload_list.hpp"

namespace warpscope::test {

// Skips the test, or fails it if the variable WARPSCOPE_REQUIRE names `need`. docs/testing.md lists the needs. It is
// the only way for a test to skip.
void skip_or_fail(const std::string& need, const std::string& reason);

// Ends a test whose real data is not at `place`.
#define NEEDS_DATA(place)              \
  if (!std::filesystem::exists(place)) \
  return ::warpscope::test::skip_or_fail("data", std::filesystem::path(place).string() + " is absent")

// The checkout, or the folder that the variable WARPSCOPE_SOURCE_DIR names.
std::filesystem::path source_folder();

// A new folder that is removed with this object.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(const std::string& name) const { return (path_ / name).string(); }
  // Returns the new file's path.
  [[nodiscard]] std::string add(const std::string& name, const std::string& bytes) const;

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);

// A machine with no GPU, on which the simulator runs the GPU implementations.
gpu::Probe simulated_probe(gpu::Simulation::Checks checks = gpu::Simulation::Checks::quick);

// Runs each test on the host, and again on the GPU. Instantiate it with ON_HOST_AND_DEVICE.
class OnHostAndDevice : public ::testing::TestWithParam<Where> {
 protected:
  void SetUp() override;

  [[nodiscard]] static Where where() { return GetParam(); }
  // The workload's implementations that run where this test does: on the host or on the device.
  [[nodiscard]] static std::vector<const Implementation*> implementations_of(const Workload& workload);

  Context context{where() == Where::device ? gpu::probe() : gpu::Probe{.problem = "this test leaves it off"}};
};

std::string host_or_device(const ::testing::TestParamInfo<Where>& info);

#define ON_HOST_AND_DEVICE(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, ::testing::Values(Where::host, Where::device), ::warpscope::test::host_or_device)

// Matches a function that throws this error, with `words` in its text.
template <class Error = BadInput>
auto refuses_with(const std::string& words) {
  return ::testing::ThrowsMessage<Error>(::testing::HasSubstr(words));
}

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// The program, run in this process.
Outcome run(const std::vector<std::string>& arguments, const WorkloadList& workloads);
Outcome run(const std::vector<std::string>& arguments);

}  // namespace warpscope::test
