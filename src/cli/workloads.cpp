#include "cli/workloads.hpp"

#include "workloads/genes/genes.hpp"
#include "workloads/genes/ui/genes_ui.hpp"
#include "workloads/life/life.hpp"
#include "workloads/life/ui/life_ui.hpp"
#include "workloads/nearest/nearest.hpp"
#include "workloads/nearest/ui/nearest_ui.hpp"
#include "workloads/rays/rays.hpp"
#include "workloads/rays/ui/rays_ui.hpp"
#include "workloads/stack/stack.hpp"
#include "workloads/stack/ui/stack_ui.hpp"

namespace warpscope::cli {

// A file that two of them recognise goes to the later, so one that looks inside a file comes after those that do not.
std::vector<ui::WorkloadEntry> all_workloads() {
  return {
      ui::entry<life::LifeWorkload, life::LifeUi>(),
      ui::entry<rays::RaysWorkload, rays::RaysUi>(),
      ui::entry<stack::StackWorkload, stack::StackUi>(),
      ui::entry<genes::GenesWorkload, genes::GenesUi>(),
      ui::entry<nearest::NearestWorkload, nearest::NearestUi>(),
  };
}

}  // namespace warpscope::cli
