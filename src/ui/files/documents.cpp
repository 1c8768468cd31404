#include "ui/files/documents.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/report/report_json.hpp"
#include "engine/scene/document.hpp"
#include "engine/scene/scene_file.hpp"
#include "user_code/contract/saved_kernel.hpp"

namespace warpscope::ui {

Document open_document(const std::string& path, const WorkloadList& workloads) {
  const Json json = read_document(path);
  Document document{.name = std::filesystem::path(path).filename().string()};
  std::string subject;
  if (program::is_program_scene(json)) {
    document.programs = program::read_program_scene(json, path);
  } else if (is_report(json)) {
    document.report = std::make_shared<const Report>(read_report(json, path));
    if (!document.report->measurements.empty()) subject = document.report->measurements.front().workload;
  } else {
    subject =
        document.scene.emplace(read_scene(json, path, workloads, {&user_code::saved_kernel()})).workload->about().name;
  }
  for (std::size_t index = 0; index < workloads.size(); ++index) {
    if (workloads[index]->about().name == subject) document.workload = index;
  }
  return document;
}

}  // namespace warpscope::ui
