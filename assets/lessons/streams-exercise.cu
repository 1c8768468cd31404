// Streams exercise: find the mistake in a pipeline of chunks.
//
// This program should square an array in four chunks. One stream copies the
// chunks in, while another squares them and copies them out.
//
// It has one mistake. Look for it by reading, and then see whether the findings
// agree. You are done when the result is right and there is no finding.

#include <cstdio>

__global__ void square(float* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= values[i];
}

int main() {
  const int n = 16384, chunk = n / 4;
  float *in, *out, *d_values;
  cudaMallocHost(&in, n * sizeof(float));
  cudaMallocHost(&out, n * sizeof(float));
  cudaMalloc(&d_values, n * sizeof(float));
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
    std::puts(cudaGetErrorString(error));
    return 1;
  }
  for (int i = 0; i < n; ++i) in[i] = 1 + i / 16;

  cudaStream_t upload, work;
  cudaStreamCreate(&upload);
  cudaStreamCreate(&work);
  cudaEvent_t arrived;
  cudaEventCreate(&arrived);

  const size_t bytes = chunk * sizeof(float);
  for (int first = 0; first < n; first += chunk) {
    float* d_part = d_values + first;
    cudaEventRecord(arrived, upload);
    cudaMemcpyAsync(d_part, in + first, bytes, cudaMemcpyHostToDevice, upload);
    cudaStreamWaitEvent(work, arrived);
    square<<<(chunk + 255) / 256, 256, 0, work>>>(d_part, chunk);
    cudaMemcpyAsync(out + first, d_part, bytes, cudaMemcpyDeviceToHost, work);
  }
  cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += out[i] != in[i] * in[i];

  cudaEventDestroy(arrived);
  cudaStreamDestroy(upload);
  cudaStreamDestroy(work);
  cudaFree(d_values);
  cudaFreeHost(in);
  cudaFreeHost(out);

  const bool right = wrong == 0;
  std::printf("square: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
