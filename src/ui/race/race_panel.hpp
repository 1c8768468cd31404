#pragma once

#include <memory>
#include <optional>
#include <string>

#include "ui/race/views.hpp"

namespace warpscope::ui {

// Starts races, and shows their report, or one from a file.
class RacePanel {
 public:
  // The file dialog that the user has asked for in this frame, which the shell then opens.
  enum class FileAction { none, open_report, save_report };

  [[nodiscard]] FileAction draw(Workspace& workspace);

  void show(std::shared_ptr<const Report> report, std::string file);
  [[nodiscard]] std::shared_ptr<const Report> shown(const Workspace& workspace) const;

 private:
  enum class Source { here, shipped, file };
  enum class Tab { times, sizes, knobs, roofline, kernels, timeline };

  FileAction draw_source(const Workspace& workspace);
  void draw_tabs();
  void draw_start(Workspace& workspace);
  void show_shipped();
  const Measurement* draw_job(const Workspace& workspace, const Report& report);
  void draw_tab(Workspace& workspace, const Report& report);

  Source source_ = Source::here;
  Tab tab_ = Tab::times;
  std::shared_ptr<const Report> shipped_;
  std::shared_ptr<const Report> opened_;
  std::string opened_name_;
  std::size_t job_ = 0;
  KnobMap knobs_;
  Timeline timeline_;
};

}  // namespace warpscope::ui
