#include "cli/workloads.hpp"

#include "workloads/life/life.hpp"
#include "workloads/life/ui/life_ui.hpp"

namespace warpscope::cli {

std::vector<ui::WorkloadEntry> all_workloads() {
  return {
      ui::entry<life::LifeWorkload, life::LifeUi>(),
  };
}

}  // namespace warpscope::cli
