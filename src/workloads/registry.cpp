#include "workloads/registry.hpp"

#include "workloads/genes/genes.hpp"
#include "workloads/genes/user_kernel.hpp"
#include "workloads/life/life.hpp"
#include "workloads/life/user_kernel.hpp"
#include "workloads/nearest/nearest.hpp"
#include "workloads/nearest/user_kernel.hpp"
#include "workloads/rays/rays.hpp"
#include "workloads/rays/user_kernel.hpp"
#include "workloads/stack/stack.hpp"
#include "workloads/stack/user_kernel.hpp"

namespace warpscope {

// A file that two of them recognise goes to the later, so one that looks inside a file comes after those that do not.
const WorkloadList& all_workloads() {
  static const WorkloadList workloads{
      std::make_shared<user_code::WithUserKernels<life::LifeWorkload, life::kernel_contract>>(),
      std::make_shared<user_code::WithUserKernels<rays::RaysWorkload, rays::kernel_contract>>(),
      std::make_shared<user_code::WithUserKernels<stack::StackWorkload, stack::kernel_contract>>(),
      std::make_shared<user_code::WithUserKernels<genes::GenesWorkload, genes::kernel_contract>>(),
      std::make_shared<user_code::WithUserKernels<nearest::NearestWorkload, nearest::kernel_contract>>(),
  };
  return workloads;
}

}  // namespace warpscope
