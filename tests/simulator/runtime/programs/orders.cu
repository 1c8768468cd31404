// A producer and a consumer in two streams, with and without something that orders them.

#include "checks.cuh"

constexpr int n = 32;
constexpr size_t bytes = n * sizeof(int);

__global__ void produce(int* values) {
  values[threadIdx.x] = threadIdx.x;  // produce
}

__global__ void consume(const int* values, int* results) {
  results[threadIdx.x] = values[threadIdx.x];  // consume
}

struct Scene {
  int* values = nullptr;
  int* results = nullptr;
  int* spare = nullptr;
  int* pinned = nullptr;
  int pageable[n]{};
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t event = nullptr;

  explicit Scene(unsigned flags = cudaStreamDefault) {
    for (int** array : {&values, &results, &spare}) {
      cudaMalloc(array, bytes);
      cudaMemset(*array, 0, bytes);
    }
    cudaMallocHost(&pinned, bytes);
    cudaStreamCreateWithFlags(&first, flags);
    cudaStreamCreateWithFlags(&second, flags);
    cudaEventCreate(&event);
    cudaDeviceSynchronize();
  }

  void consume_in(cudaStream_t stream) { consume<<<1, n, 0, stream>>>(values, results); }
};

// Produces in the first stream, does something, and consumes in the second.
void with_between(void (*between)(Scene&), unsigned flags = cudaStreamNonBlocking) {
  Scene scene(flags);
  produce<<<1, n, 0, scene.first>>>(scene.values);
  between(scene);
  scene.consume_in(scene.second);
}

void nothing_between() {
  with_between([](Scene&) {}, cudaStreamDefault);
}

void event_recorded_too_soon() {
  Scene scene;
  cudaEventRecord(scene.event, scene.first);
  produce<<<1, n, 0, scene.first>>>(scene.values);
  cudaStreamWaitEvent(scene.second, scene.event);
  scene.consume_in(scene.second);
}

void wrong_stream_awaited() {
  with_between([](Scene& scene) { cudaStreamSynchronize(scene.second); }, cudaStreamDefault);
}

void default_stream_between_non_blocking_ones() {
  with_between([](Scene& scene) { cudaMemcpy(scene.pageable, scene.spare, bytes, cudaMemcpyDeviceToHost); });
}

void copy_in_another_stream() {
  Scene scene;
  cudaMemcpyAsync(scene.values, scene.pinned, bytes, cudaMemcpyHostToDevice, scene.first);  // copy in
  scene.consume_in(scene.second);
}

void copy_out_of_another_stream() {
  Scene scene;
  produce<<<1, n, 0, scene.first>>>(scene.values);
  cudaMemcpyAsync(scene.pinned, scene.values, bytes, cudaMemcpyDeviceToHost, scene.second);  // copy out
}

void fill_that_the_host_does_not_await() {
  Scene scene(cudaStreamNonBlocking);
  cudaMemset(scene.values, 1, bytes);  // fill
  scene.consume_in(scene.second);
}

void ordered_by_events() {
  with_between([](Scene& scene) {
    cudaEventRecord(scene.event, scene.first);
    cudaStreamWaitEvent(scene.second, scene.event);
  });
  with_between([](Scene& scene) {
    cudaEventRecord(scene.event, scene.first);
    cudaStreamWaitEvent(cudaStreamPerThread, scene.event);
    cudaEventRecord(scene.event, cudaStreamPerThread);
    cudaStreamWaitEvent(scene.second, scene.event);
  });
}

void ordered_by_the_host() {
  with_between([](Scene&) { cudaDeviceSynchronize(); });
  with_between([](Scene& scene) { cudaStreamSynchronize(scene.first); });
  with_between([](Scene& scene) { cudaFree(scene.spare); });
  with_between([](Scene& scene) {
    while (cudaStreamQuery(scene.first) == cudaErrorNotReady) continue;
  });
  with_between([](Scene& scene) {
    cudaEventRecord(scene.event, scene.first);
    cudaEventSynchronize(scene.event);
  });
  with_between([](Scene& scene) {
    cudaEventRecord(scene.event, scene.first);
    while (cudaEventQuery(scene.event) == cudaErrorNotReady) continue;
  });
  with_between([](Scene& scene) {
    cudaStreamDestroy(scene.first);
    cudaDeviceSynchronize();
  });
  with_between(
      [](Scene& scene) { cudaMemcpyAsync(scene.pageable, scene.spare, bytes, cudaMemcpyDefault, scene.first); });

  Scene scene(cudaStreamNonBlocking);
  cudaMemcpy(scene.values, scene.pageable, bytes, cudaMemcpyHostToDevice);
  scene.consume_in(scene.second);
}

void ordered_by_the_default_stream() {
  with_between([](Scene& scene) { cudaMemsetAsync(scene.spare, 0, bytes); }, cudaStreamDefault);
  with_between([](Scene& scene) { cudaEventRecord(scene.event); }, cudaStreamDefault);
  Scene scene;
  produce<<<1, n, 0, scene.first>>>(scene.values);
  scene.consume_in(nullptr);
  cudaMemset(scene.values, 1, bytes);
  scene.consume_in(cudaStreamPerThread);
}

void halves_in_two_streams() {
  Scene scene;
  for (const int start : {0, n / 2}) {
    const cudaStream_t stream = start == 0 ? scene.first : scene.second;
    cudaMemcpyAsync(scene.values + start, scene.pinned + start, bytes / 2, cudaMemcpyHostToDevice, stream);
    consume<<<1, n / 2, 0, stream>>>(scene.values + start, scene.results + start);
    cudaMemcpyAsync(scene.pinned + start, scene.results + start, bytes / 2, cudaMemcpyDeviceToHost, stream);
  }
}

int main(int count, char** arguments) {
  return run_cases(count, arguments,
                   {CASE(nothing_between), CASE(event_recorded_too_soon), CASE(wrong_stream_awaited),
                    CASE(default_stream_between_non_blocking_ones), CASE(copy_in_another_stream),
                    CASE(copy_out_of_another_stream), CASE(fill_that_the_host_does_not_await), CASE(ordered_by_events),
                    CASE(ordered_by_the_host), CASE(ordered_by_the_default_stream), CASE(halves_in_two_streams)});
}
