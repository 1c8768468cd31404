#include "cli/workloads.hpp"

#include "workloads/life/life.hpp"
#include "workloads/life/ui/life_ui.hpp"
#include "workloads/nearest/nearest.hpp"
#include "workloads/nearest/ui/nearest_ui.hpp"
#include "workloads/rays/rays.hpp"
#include "workloads/rays/ui/rays_ui.hpp"

namespace warpscope::cli {

std::vector<ui::WorkloadEntry> all_workloads() {
  return {
      ui::entry<life::LifeWorkload, life::LifeUi>(),
      ui::entry<rays::RaysWorkload, rays::RaysUi>(),
      ui::entry<nearest::NearestWorkload, nearest::NearestUi>(),
  };
}

}  // namespace warpscope::cli
