#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Names and numbers, as a person would say them.
namespace warpscope::inspect {

// "1 launch", "1,200 launches"
std::string counted(std::int64_t count, std::string_view one, std::string_view many);

// A function's identifier alone: "fill" from "tools::fill<float>(float*)".
std::string bare_name(std::string_view function);

// Whether a kernel is Thrust's or CUB's.
bool is_library_kernel(std::string_view kernel);

// A kernel's name. Those of Thrust and CUB lose their inner namespaces, and long template arguments are left out.
std::string short_kernel_name(std::string_view kernel);

// The array that a line of source allocates, such as "d_a" in `cudaMalloc(&d_a, bytes);`. Empty unless that is plain.
std::string array_allocated_by(const std::string& source);

}  // namespace warpscope::inspect
