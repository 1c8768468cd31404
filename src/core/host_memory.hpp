#pragma once

#include <cstddef>

#include <filesystem>

namespace warpscope {

// The bytes that this process can still allocate without swapping, and within the limits of its cgroups and `ulimit`.
double free_host_bytes();

// The same, from the proc and sys folders under `root`, and without `ulimit`.
double free_host_bytes_under(const std::filesystem::path& root);

// Call it as the program starts. `ulimit` counts address space, and each thread reserves a stack and 64 MiB for malloc.
// On a machine with many cores they would take it all, so under such a limit they are kept to an eighth of it.
void fit_threads_to_ulimit();

// Keeps parallel work to so many threads, for the rest of the process. Call it at most once.
void limit_threads(int threads);

// Call it before the first use of a large block that will be filled whole. That then takes far fewer page faults.
void prefer_huge_pages(void* block, std::size_t bytes);

}  // namespace warpscope
