#include <nlohmann/json.hpp>

#include "engine/scene/scene.hpp"
#include "support/process.hpp"
#include "ui/files/scene_command.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

TEST(Package, AnInstalledTreeRunsEveryWorkloadWhereverItIsMoved) {
  namespace fs = std::filesystem;
  const fs::path build = fs::path(program_path()).parent_path();
  if (!fs::exists(build / "cmake_install.cmake")) {
    skip_or_fail("build", "the tests are not in their build folder");
    return;
  }
  const Folder folder;
  const Outcome installed = Process({"cmake", "--install", build, "--prefix", folder / "first"}).wait();
  ASSERT_EQ(installed.status, 0) << installed.err;
  const fs::path tree = folder.path() / "moved here";
  fs::rename(folder / "first", tree);
  const std::string program = tree / "bin/warpscope";

  // The loader lists each place where it looks.
  const Outcome loading = Process({"env", "-i", "LD_DEBUG=libs", program, "--version"}).wait();
  EXPECT_THAT(loading.err, ::testing::HasSubstr("moved here/libexec/../lib/warpscope/libSDL3.so.0"));
  for (const char* of_system : {"libGL.so.1", "libX11.so.6", "libxcb.so.1"}) {
    EXPECT_FALSE(fs::exists(tree / "lib/warpscope" / of_system));
    EXPECT_TRUE(fs::exists(tree / "lib/warpscope/headless" / of_system));
  }
  EXPECT_THAT(loading.err, ::testing::Not(::testing::HasSubstr(WARPSCOPE_ENVIRONMENT)));
  for (const auto& entry : all_workloads()) {
    const Workload& workload = *entry;
    std::vector<std::string> command{"env", "-i", program};
    std::ranges::copy(ui::as_arguments({&workload, workload.jobs().verify().front().values}),
                      std::back_inserter(command));
    command.back() = "--json";  // in place of --window
    const Outcome outcome = Process(command).wait();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(Json::parse(outcome.out).contains("impl"));
  }
  const std::string source = folder.add("count.cpp", R"(#include <cuda_runtime.h>
int main() { int count = 0; cudaGetDeviceCount(&count); return 40 + count; })");
  const Outcome inspected = Process({"env", "-i", program, "inspect", source, "--on", "simulator", "--json"}).wait();
  EXPECT_EQ(Json::parse(inspected.out).at("status"), 41) << inspected.err;
  for (const char* part : {"applications/warpscope.desktop", "icons/hicolor/scalable/apps/warpscope.svg",
                           "doc/warpscope/LICENSE", "doc/warpscope/licences/imgui", "doc/warpscope/licences/cuda-nvrtc",
                           "doc/warpscope/licences/font-ttf-ibm-plex-sans"}) {
    EXPECT_FALSE(fs::is_empty(tree / "share" / part)) << part;
  }
}

}  // namespace
}  // namespace warpscope::test
