// Holds the folders of src/ to the design in docs/architecture.md.

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <regex>
#include <set>

#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

namespace fs = std::filesystem;

// A file may include from its own folder, and from those before it.
// clang-format off
constexpr auto folders = std::to_array<std::string_view>({
    "core", "core/files",
    "ptx",
    "simulator/model", "simulator/arithmetic", "simulator/memory", "simulator/program", "simulator/state",
    "simulator/access", "simulator/execution", "simulator/card", "simulator/messages", "simulator/runtime",
    "simulator/runtime/calls",
    "gpu/simulated", "gpu", "gpu/replay",
    "engine/data", "engine/model", "engine/compare", "engine/run", "engine/spread", "engine/warps", "engine/scene", "engine/report",
    "engine/race", "engine/session",
    "user_code/contract", "user_code/compile", "user_code/worker", "user_code/check", "user_code/live",
    "inspect", "program/source", "program",
    "render",
    "ui/widgets", "ui/files", "ui/workspace", "ui/editor", "ui/warps", "ui/panes", "ui/panels", "ui/race",
    "ui/program", "ui/shell",
    "workloads/*/kernels", "workloads/*/mesh", "workloads/*/rules", "workloads/*/model", "workloads/*/runs",
    "workloads/*/paint", "workloads/*/hashlife", "workloads/*/impl", "workloads/*/io", "workloads/*", "workloads/*/ui",
    "workloads",
    "cli", "cli/run", "cli/main", "cli/mpi"});
// clang-format on

// Paths start below src/. Empty for a file that is no workload's.
std::string workload_of(const fs::path& file) {
  const bool inside = *file.begin() == "workloads" && file.parent_path() != "workloads";
  return inside ? std::next(file.begin())->string() : "";
}

std::string folder_of(const fs::path& file) {
  std::string folder = file.parent_path().string();
  if (const std::string name = workload_of(file); !name.empty()) folder.replace(folder.find(name), name.size(), "*");
  return folder;
}

std::size_t rank_of(const fs::path& file) { return std::ranges::find(folders, folder_of(file)) - folders.begin(); }

bool starts_with_any(const std::string& text, std::initializer_list<const char*> starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return text.starts_with(start); });
}

bool is_cuda_header(const fs::path& header) {
  return starts_with_any(header.string(), {"cu", "nv", "thrust/", "cooperative_groups", "device_", "driver_types",
                                           "vector_types", "vector_functions", "math_constants", "mma."}) &&
         header != "cuchar";
}

// Code that the host's compiler builds reaches CUDA through the wrappers of gpu/, except in these folders.
bool may_see_cuda(const fs::path& file) {
  const std::string folder = folder_of(file);
  if (starts_with_any(folder, {"core", "ui", "cli"}) || folder == "workloads/*/ui") return false;
  if (file.extension() == ".cu" || file.extension() == ".cuh" || folder.starts_with("gpu")) return true;
  if (starts_with_any(folder, {"simulator/card", "simulator/runtime"})) return true;
  return file.extension() == ".cpp" && (folder == "render" || folder == "user_code/worker");
}

// Why `file` may not reach `header`, directly or through other headers. Empty if it may.
std::string objection(const fs::path& file, const fs::path& header) {
  const std::string folder = folder_of(file);
  const bool draws = starts_with_any(folder, {"render", "ui", "cli"}) || folder == "workloads/*/ui";
  const bool of_window = starts_with_any(header.string(), {"imgui", "implot", "glad/", "GLFW/", "ui/", "render/"}) ||
                         folder_of(header) == "workloads/*/ui";
  if (of_window && !draws) return "it must work without a window";
  if (is_cuda_header(header)) return may_see_cuda(file) ? "" : "it must not see CUDA";

  if (rank_of(header) == folders.size()) return {};  // a library's
  if (rank_of(header) > rank_of(file)) return "includes point up the list of folders";
  const bool is_list = file == "workloads/registry.cpp" || file == "cli/workload_uis.cpp";
  if (is_list || workload_of(header).empty() || workload_of(header) == workload_of(file)) return {};
  return "only the two lists know the workloads";
}

std::vector<fs::path> code_under(const fs::path& root) {
  const std::set<fs::path> extensions{".cpp", ".hpp", ".cu", ".cuh"};
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    if (extensions.contains(entry.path().extension())) files.push_back(entry.path().lexically_relative(root));
  }
  return files;
}

using IncludeGraph = std::map<fs::path, std::vector<fs::path>>;

IncludeGraph read_includes(const fs::path& root) {
  const std::regex directive(R"(#\s*include\s*["<]([^">]+).*)");
  IncludeGraph graph;
  for (const fs::path& file : code_under(root)) {
    std::vector<fs::path>& headers = graph[file];
    std::ifstream text(root / file);
    std::smatch match;
    for (std::string line; std::getline(text, line);) {
      if (line.starts_with('#') && std::regex_match(line, match, directive)) headers.emplace_back(match[1].str());
    }
  }
  return graph;
}

std::set<fs::path> reached_from(const fs::path& file, const IncludeGraph& graph) {
  std::set<fs::path> reached;
  for (std::vector<fs::path> open = graph.at(file); !open.empty();) {
    const fs::path header = open.back();
    open.pop_back();
    if (reached.insert(header).second && graph.contains(header))
      std::ranges::copy(graph.at(header), std::back_inserter(open));
  }
  return reached;
}

TEST(Layers, TheRuleObjectsToEachKindOfBreach) {
  const std::vector<std::pair<fs::path, fs::path>> breaches{{"core/a.hpp", "engine/data/b.hpp"},
                                                            {"engine/scene/a.cpp", "engine/session/b.hpp"},
                                                            {"ui/workspace/a.cpp", "ui/editor/b.hpp"},
                                                            {"ui/shell/a.cpp", "workloads/life/b.hpp"},
                                                            {"workloads/rays/a.cpp", "workloads/life/b.hpp"},
                                                            {"workloads/life/model/a.cpp", "workloads/life/io/b.hpp"},
                                                            {"workloads/life/a.cpp", "imgui.h"},
                                                            {"workloads/registry.cpp", "workloads/life/ui/b.hpp"},
                                                            {"cli/run_command.cpp", "workloads/life/b.hpp"},
                                                            {"engine/data/a.hpp", "cuda_runtime.h"},
                                                            {"engine/race/a.cpp", "nvtx3/nvToolsExt.h"},
                                                            {"workloads/life/ui/a.cpp", "cub/cub.cuh"},
                                                            {"workloads/life/model/a.hpp", "vector_types.h"}};
  for (const auto& [file, header] : breaches) EXPECT_NE(objection(file, header), "") << file << " includes " << header;
}

TEST(Layers, AHeaderThatIsReachedThroughAnotherCounts) {
  const IncludeGraph graph{{"ui/shell/a.cpp", {"gpu/check.hpp"}}, {"gpu/check.hpp", {"cuda_runtime.h"}}};
  EXPECT_THAT(reached_from("ui/shell/a.cpp", graph), ::testing::Contains("cuda_runtime.h"));
}

TEST(Layers, IncludesPointOneWay) {
  const IncludeGraph graph = read_includes(source_folder() / "src");
  ASSERT_GT(graph.size(), 100);
  for (const auto& [file, headers] : graph) {
    EXPECT_LT(rank_of(file), folders.size()) << file << " is in a folder that the list lacks";
    for (const fs::path& header : reached_from(file, graph))
      EXPECT_EQ(objection(file, header), "") << file << " reaches " << header;
  }
}

TEST(Layers, FoldersAreSmallAndTheWorkloadsHaveTheSameOnes) {
  std::map<fs::path, int> counts;
  std::map<std::string, std::set<std::string>> folders_of_workload;
  for (const fs::path& file : code_under(source_folder() / "src")) {
    ++counts[file.parent_path()];
    if (!workload_of(file).empty()) folders_of_workload[workload_of(file)].insert(folder_of(file));
  }
  for (const auto& [folder, count] : counts) EXPECT_LE(count, 32) << folder << " needs splitting";
  folders_of_workload.at("rays").erase("workloads/*/mesh");
  for (const char* own : {"workloads/*/rules", "workloads/*/hashlife"}) folders_of_workload.at("life").erase(own);
  for (const auto& [name, own] : folders_of_workload) EXPECT_EQ(own, folders_of_workload.at("life")) << name;
}

TEST(Layers, TestsMirrorTheSources) {
  for (const fs::path& file : code_under(source_folder() / "tests")) {
    if (starts_with_any(file.string(), {"support/", "fuzz/"}) || std::ranges::count(file, "programs") > 0) continue;
    EXPECT_TRUE(fs::is_directory(source_folder() / "src" / file.parent_path())) << file;
  }
}

}  // namespace
}  // namespace warpscope::test
