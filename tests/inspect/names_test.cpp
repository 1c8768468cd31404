#include "inspect/names.hpp"

#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

TEST(InspectNames, AnArrayIsNamedOnlyWhereItsLineIsPlain) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"cudaMalloc(&d_a, n * sizeof(float));", "d_a"},
      {"CHECK(cudaMalloc((void **) &d_A, size)); // not cudaMalloc(&b, 1)", "d_A"},
      {"cudaMalloc((void**)(&grid.cells), size);", "grid.cells"},
      {"err = cudaMallocManaged(reinterpret_cast<void**>(&self->x), 4);", "self->x"},
      {"cudaMallocPitch(&rows[i], &pitch, w, h);", "rows[i]"},
      {"cudaHostAlloc(&pinned, 4, 0);", "pinned"},
      {"thrust::device_vector<int> keys(count(a, b), 0);", "keys"},
      {"thrust::device_vector<thrust::pair<int, int>> pairs = host;", "pairs"},
      {"device_vector<int> few{1, 2};", "few"},
      {"thrust::device_vector<int> a(n), b(n);", ""},
      {"cudaMalloc(&a, 4); cudaMalloc(&b, 4);", ""},
      {"cudaMalloc(pointer, 4);", ""},
      {"cudaMalloc(&a + 1, 4);", ""},
      {"keys.resize(9);", ""}};
  for (const auto& [line, name] : cases) EXPECT_EQ(inspect::array_allocated_by(line), name) << line;
}

TEST(InspectNames, OnlyLongAndLibraryKernelsAreShortened) {
  using inspect::short_kernel_name;
  EXPECT_EQ(short_kernel_name("tools::reduce<float, 256>"), "tools::reduce<float, 256>");
  EXPECT_EQ(short_kernel_name("apply<" + std::string(60, 'T') + ">"), "apply<…>");
  EXPECT_EQ(short_kernel_name("cub::CUB_1::detail::scan::DeviceScanKernel<a::b<int>, int>"), "cub::DeviceScanKernel");
  EXPECT_EQ(short_kernel_name("cub::CUB_1::detail::for_each::static_kernel<a::b>"), "cub::for_each");
  EXPECT_EQ(short_kernel_name("thrust::T_1::cuda_cub::core::_kernel_agent<thrust::T_1::MergeAgent<int>, int>"),
            "thrust::MergeAgent");
}

}  // namespace
}  // namespace warpscope::test
