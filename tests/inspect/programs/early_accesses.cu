// Hosts that touch pinned or managed memory while a kernel or a copy may still be using it.
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

#include "cases.cuh"

template <class T = int>
T* managed(int count) {
  T* array = nullptr;
  cudaMallocManaged(&array, count * sizeof(T));  // managed
  std::memset(array, 0, count * sizeof(T));
  return array;
}

int* pinned(int count) {
  int* array = nullptr;
  cudaMallocHost(&array, count * sizeof(int));  // pinned
  std::fill_n(array, count, 0);
  return array;
}

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

__global__ void twice(const int* in, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int value = in[i];  // twice: read
  out[i] = 2 * value;       // twice: write
}

template <bool wrong>
bool result() {
  int* out = managed(4096);
  twice<<<16, 256>>>(counting(4096), out);
  if (!wrong) cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 261; i < 4096; ++i) sum += out[i] - 2 * i;  // result
  return sum == 0;
}

// The host may read what a kernel only reads.
template <bool wrong>
bool input() {
  int* in = managed(32);
  twice<<<1, 32>>>(in, filled(32, 0));
  if (wrong) in[3] = 1;  // input
  return in[4] == 0;
}

__managed__ int total;

__global__ void count_threads() {
  atomicAdd(&total, 1);  // managed_variable: add
}

template <bool wrong>
bool managed_variable() {
  total = 0;
  count_threads<<<2, 32>>>();
  if (!wrong) cudaStreamSynchronize(nullptr);
  return total == 64;  // managed_variable
}

template <bool wrong>
bool copy_back() {
  int* values = pinned(2048);
  const int* source = counting(2048);
  cudaMemcpyAsync(values, source, 2048 * sizeof(int), cudaMemcpyDeviceToHost);  // copy_back: copy
  if (!wrong) cudaDeviceSynchronize();
  std::vector<int> kept(2048);
  std::memcpy(kept.data(), values, kept.size() * sizeof(int));  // copy_back
  return kept[2047] == 2047;
}

template <bool wrong>
bool refill() {
  int* staged = pinned(64);
  int* all = filled(128, 0);
  for (int part = 0; part < 2; ++part) {
    for (int i = 0; i < 64; ++i) staged[i] = 64 * part + i;                              // refill
    cudaMemcpyAsync(all + 64 * part, staged, 64 * sizeof(int), cudaMemcpyHostToDevice);  // refill: copy
    if (!wrong) cudaStreamSynchronize(nullptr);
  }
  return holds(all, 128, [](int i) { return i; });
}

// Neighbouring chunks share a page, and only the first is waited for.
template <bool wrong>
bool chunks() {
  constexpr int chunk = 2500;
  int* values = pinned(3 * chunk);
  const int* source = counting(3 * chunk);
  const cudaStream_t streams[]{new_stream(), new_stream(), new_stream()};
  for (int at = 0; at < 3 * chunk; at += chunk)
    cudaMemcpyAsync(values + at, source + at, 4 * chunk, cudaMemcpyDeviceToHost, streams[at / chunk]);  // chunks: copy
  cudaStreamSynchronize(streams[0]);
  int sum = 0;
  for (int i = 0; i < (wrong ? 2 : 1) * chunk; ++i) sum += values[i] - i;  // chunks
  return sum == 0;
}

// The C library gives a large buffer straight to Linux. This one starts on the page where the copy's source ends.
template <bool wrong>
bool file_in() {
  constexpr int half = 5000;
  FILE* file = std::tmpfile();
  const std::vector<int> sevens(half, 7);
  std::fwrite(sevens.data(), sizeof(int), half, file);
  std::rewind(file);
  int* values = pinned(2 * half);
  int* target = filled(half, 1);
  cudaMemcpyAsync(target, values, half * sizeof(int), cudaMemcpyHostToDevice);          // file_in: copy
  const size_t got = std::fread(values + (wrong ? 0 : half), sizeof(int), half, file);  // file_in
  return got == half && values[half] == 7;
}

template <bool wrong>
bool file_out() {
  int* values = managed(2048);
  twice<<<4, 256>>>(counting(1024), values);
  int* rest = values + 1024;
  const int file = fileno(std::tmpfile());
  const iovec parts[]{{rest, 64}, {rest + 16, 64}};
  if (writev(file, parts, 2) != 128 || pread(file, rest, 128, 0) != 128) return false;
  return write(file, wrong ? values : rest, 128) == 128;  // file_out
}

template <bool wrong>
bool other_thread() {
  int* out = managed(32);
  twice<<<1, 32>>>(counting(32), out);
  int last = 0;
  std::thread([&] {
    if (!wrong) cudaDeviceSynchronize();
    last = out[31];  // other_thread
  }).join();
  return last == 62;
}

bool ways_to_wait() {
  const int* in = counting(32);
  const auto after = [&](cudaStream_t stream, auto wait) {
    int* out = managed(32);
    twice<<<1, 32, 0, stream>>>(in, out);
    wait(out);
    return out[31] == 62;
  };
  const cudaStream_t stream = new_stream();
  const cudaStream_t other = new_stream();
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  const auto poll_stream = [&](int*) {
    while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;
  };
  const auto poll_event = [&](int*) {
    cudaEventRecord(event, stream);
    while (cudaEventQuery(event) == cudaErrorNotReady) continue;
  };
  const auto through_another_stream = [&](int*) {
    cudaEventRecord(event, stream);
    cudaStreamWaitEvent(other, event);
    cudaStreamSynchronize(other);
  };
  const auto in_a_host_function = [&](int* out) {
    cudaLaunchHostFunc(stream, [](void* values) { *static_cast<int*>(values) = 1; }, out);
    cudaEventRecord(event, stream);
    cudaEventSynchronize(event);
  };
  int* spare = filled(1, 0);
  return after(stream, poll_stream) && after(stream, poll_event) && after(stream, through_another_stream) &&
         after(stream, in_a_host_function) && after(nullptr, [&](int*) { element(in); }) &&
         after(nullptr, [&](int*) { cudaFree(spare); });
}

__global__ void announce(volatile int* flag) {
  __threadfence_system();
  *flag = 1;
}

bool flag_for_the_host() {
  int* out = pinned(32);
  volatile int* flag = pinned(1);
  twice<<<1, 32>>>(counting(32), out);
  announce<<<1, 1>>>(flag);
  while (*flag == 0) continue;
  return out[31] == 62;
}

// Many accesses on the page of a result, and a string so near the page's end that strlen reads the result too.
bool beside_a_result() {
  int* busy = managed(1024);
  int* named = managed(1024);
  char* name = reinterpret_cast<char*>(named + 1023);
  std::strcpy(name, "abc");
  twice<<<1, 32>>>(counting(32), busy);
  twice<<<1, 1023>>>(counting(1023), named);
  const size_t length = std::strlen(name);
  for (int i = 0; i < 100'000; ++i) ++busy[32 + i % 100];
  return length == 3 && busy[32] == 1000;
}

// The kernel reads the first member and writes the second. The host may read the first, and use the others as it likes.
bool rest_of_a_page() {
  struct Job {
    int in, out;
    char path[8];
    struct stat status;
  };
  Job* job = managed<Job>(1);
  *job = {21, 0, "/"};
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  twice<<<1, 1>>>(&job->in, &job->out);
  const bool is_found = stat(job->path, &job->status) == 0 && S_ISDIR(job->status.st_mode) && job->in == 21;
  cudaDeviceSynchronize();
  return is_found && job->out == 42;
}

// The read has begun before the kernel is given the rest of its page.
bool blocked_read() {
  int* values = pinned(64);
  int ends[2];
  if (pipe(ends) != 0) return false;
  ssize_t got = 0;
  std::thread reader([&] { got = read(ends[0], values + 32, sizeof(int)); });
  usleep(20'000);
  twice<<<1, 32>>>(counting(32), values);
  const int seven = 7;
  const bool is_sent = write(ends[1], &seven, sizeof seven) == sizeof seven;
  reader.join();
  return is_sent && got == sizeof seven && values[32] == 7;
}

bool host_threads() {
  int* values = managed(4 * 32);
  std::atomic<int> right = 0;
  std::vector<std::thread> threads;
  for (int part = 0; part < 4; ++part) {
    threads.emplace_back([&, own = values + 32 * part] {
      const cudaStream_t stream = new_stream();
      for (int round = 0; round < 50; ++round) {
        std::fill_n(own, 32, round);
        twice<<<1, 32, 0, stream>>>(own, own);
        std::this_thread::yield();
        cudaStreamSynchronize(stream);
        right += std::count(own, own + 32, 2 * round);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  return right == 4 * 50 * 32;
}

bool registered() {
  int on_stack[64]{};
  std::vector<int> on_heap(64, 3);
  cudaHostRegister(on_stack, 32 * sizeof(int), cudaHostRegisterMapped);
  cudaHostRegister(on_heap.data(), 32 * sizeof(int), cudaHostRegisterMapped);
  twice<<<1, 32>>>(on_heap.data(), on_stack);
  on_stack[32] = on_heap[32] = 1;
  cudaHostUnregister(on_stack);
  cudaHostUnregister(on_heap.data());
  return on_stack[31] == 6;
}

bool own_handler() {
  std::signal(SIGSEGV, [](int) { _exit(9); });
  return result<false>();
}

int main(int count, char** words) {
  return run_case(
      count, words,
      {TWINS(result), TWINS(input), TWINS(managed_variable), CASE(rest_of_a_page), TWINS(copy_back), TWINS(refill),
       TWINS(chunks), TWINS(file_in), TWINS(file_out), TWINS(other_thread), CASE(ways_to_wait), CASE(flag_for_the_host),
       CASE(beside_a_result), CASE(blocked_read), CASE(host_threads), CASE(registered), CASE(own_handler)});
}
