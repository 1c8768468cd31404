// The rest of this file makes a program, which checks and times the code above:
//
//   nvcc -O3 FILE.cu -o program && ./program [SIZE]

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(status));
  std::exit(2);
}

// An array on the GPU, which starts as a copy of one on the host.
template <class T>
struct DeviceArray {
  T* data = nullptr;
  size_t count;

  explicit DeviceArray(const std::vector<T>& values) : count(values.size()) {
    check(cudaMalloc(&data, count * sizeof(T)));
    check(cudaMemcpy(data, values.data(), count * sizeof(T),
                     cudaMemcpyHostToDevice));
  }
  explicit DeviceArray(size_t zeros) : DeviceArray(std::vector<T>(zeros)) {}
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data); }

  std::vector<T> download() const {
    check(cudaGetLastError());
    std::vector<T> values(count);
    check(cudaMemcpy(values.data(), data, count * sizeof(T),
                     cudaMemcpyDeviceToHost));
    return values;
  }
};

int size_argument(int argc, char** argv, int usual, int largest) {
  const int size = argc > 1 ? std::atoi(argv[1]) : usual;
  if (size >= 1 && size <= largest) return size;
  std::fprintf(stderr, "The size must be from 1 to %d.\n", largest);
  std::exit(2);
}

// Says how the check went and, if it passed, times `launch`. Returns the
// program's exit status.
template <class Launch>
int finish(size_t wrong, size_t results, Launch launch) {
  if (wrong > 0) {
    std::printf("WRONG: %zu of %zu results differ\n", wrong, results);
    return 1;
  }
  std::printf("Right: all %zu results agree with the reference\n", results);

  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  std::vector<float> milliseconds(9);
  for (float& each : milliseconds) {
    check(cudaEventRecord(start));
    launch();
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&each, start, stop));
  }
  std::sort(milliseconds.begin(), milliseconds.end());
  std::printf("Median time: %.4f ms\n", milliseconds[milliseconds.size() / 2]);
  return 0;
}
