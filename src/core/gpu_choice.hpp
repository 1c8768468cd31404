#pragma once

#include <string>
#include <vector>

// Chooses among a machine's GPUs, before CUDA starts. The choice is made by narrowing CUDA_VISIBLE_DEVICES, so it holds
// in every thread, and in every program that this one starts.
namespace warpscope {

// The GPUs that this process may use, as CUDA_VISIBLE_DEVICES names them: its entries if it is set, and else all the
// machine's, in the order of nvidia-smi.
std::vector<std::string> usable_gpus();

// No other thread may be reading the environment.
void use_only_gpu(const std::string& gpu);

// Chooses one of usable_gpus(), numbered from 0. Throws MachineError if there are not so many.
void choose_gpu(int number);

}  // namespace warpscope
