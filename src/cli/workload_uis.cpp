#include "cli/workload_uis.hpp"

#include "workloads/genes/ui/genes_ui.hpp"
#include "workloads/life/ui/life_ui.hpp"
#include "workloads/nearest/ui/nearest_ui.hpp"
#include "workloads/rays/ui/rays_ui.hpp"
#include "workloads/stack/ui/stack_ui.hpp"

namespace warpscope::cli {

std::unique_ptr<ui::WorkloadUi> make_workload_ui(const Workload& workload) {
  const std::string& name = workload.about().name;
  if (name == "life") return std::make_unique<life::LifeUi>();
  if (name == "rays") return std::make_unique<rays::RaysUi>();
  if (name == "stack") return std::make_unique<stack::StackUi>();
  if (name == "genes") return std::make_unique<genes::GenesUi>();
  if (name == "nearest") return std::make_unique<nearest::NearestUi>();
  return std::make_unique<ui::WorkloadUi>();
}

}  // namespace warpscope::cli
