#include <fmt/format.h>

#include "ui/widgets/plot_row.hpp"
#include "ui/widgets/widgets.hpp"
#include "workloads/rays/paint/record.hpp"
#include "workloads/rays/ui/plots.hpp"

namespace warpscope::rays {
namespace {

std::string text_of(const Vec3d& a) { return fmt::format("{:.3f} {:.3f} {:.3f}", a.x, a.y, a.z); }

std::string text_of(Complex a) {
  return a.im == 0 ? fmt::format("{:.2f}", a.re) : fmt::format("{:.2f}{:+.2f}j", a.re, a.im);
}

std::string text_of(const Vec3<Complex>& a) {
  return fmt::format("{} {} {}", text_of(a.x), text_of(a.y), text_of(a.z));
}

}  // namespace

void draw_record(const RaysProblem& problem, const Look& look) {
  const std::vector<Ray<Complex>> record = record_of(problem, look, look.chosen);
  ui::plot_title(fmt::format("Ray {}, {}", look.sample.column(look.chosen), look.sample.row(look.chosen)),
                 fmt::format("{} hits, tube {:.3g} mm², at {:.4g} GHz", record.back().bounces,
                             1e6 * problem.pitch * problem.pitch, problem.frequencies[0] / 1e9));

  constexpr std::array headings{
      "hit", "point, m", "direction", "path, m", "VV", "HH", "VH", "HV", "field from V (theta)", "field from H (phi)"};
  if (!ImGui::BeginTable("bounces", headings.size(),
                         ImGuiTableFlags_ScrollX | ImGuiTableFlags_ScrollY | ImGuiTableFlags_BordersInnerV))
    return;
  ImGui::TableSetupScrollFreeze(1, 1);
  for (const char* heading : headings) {
    ImGui::TableNextColumn();
    ui::label(heading, ui::colours::faint);
    ui::explain("record",
                "Each row is the ray as it leaves a hit. Returns add up from hit to hit, in units of tube area over "
                "wavelength");
  }
  for (const Ray<Complex>& ray : record) {
    const auto& returned = ray.returned.channel;
    for (const std::string& cell :
         {ray.bounces == 0 ? "start" : std::to_string(ray.bounces), text_of(ray.point), text_of(ray.direction),
          fmt::format("{:.4f}", ray.length), text_of(returned[vv]), text_of(returned[hh]), text_of(returned[vh]),
          text_of(returned[hv]), text_of(ray.e_v), text_of(ray.e_h)}) {
      ImGui::TableNextColumn();
      ui::label(cell);
    }
  }
  ImGui::EndTable();
}

}  // namespace warpscope::rays
