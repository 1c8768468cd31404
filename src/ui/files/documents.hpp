#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/workload_list.hpp"
#include "engine/report/report.hpp"
#include "engine/scene/scene.hpp"
#include "program/program_scene.hpp"

namespace warpscope::ui {

// A JSON file that the window opens: a scene or a report.
struct Document {
  std::optional<Scene> scene;
  std::shared_ptr<const Report> report;
  std::string name;
  std::optional<std::size_t> workload;            // the index of the scene's workload, or of the report's first
  std::optional<program::ProgramScene> programs;  // a scene of the Program tab
};

// Reads the file, and tells from its contents whether it is a scene or a report. Throws BadInput.
Document open_document(const std::string& path, const WorkloadList& workloads);

}  // namespace warpscope::ui
