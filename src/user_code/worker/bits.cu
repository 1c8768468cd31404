#include "gpu/check.hpp"
#include "user_code/worker/bits.hpp"

namespace warpscope::user_code {
namespace {

constexpr int block_threads = 128;

__global__ void pack_words(ByteRows rows, std::uint64_t* words, std::int64_t count) {
  const std::int64_t index = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) words[index] = BitWord(rows, index).pack();
}

__global__ void unpack_words(ByteRows rows, const std::uint64_t* words, std::int64_t count) {
  const std::int64_t index = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) BitWord(rows, index).unpack(words[index]);
}

}  // namespace

void pack_bits(const ByteRows& rows, std::uint64_t* words, const gpu::Stream& stream) {
  pack_words<<<divide_up(words_in(rows), block_threads), block_threads, 0, stream.get()>>>(rows, words, words_in(rows));
  gpu::check_launch("packing bits");
}

void unpack_bits(const ByteRows& rows, const std::uint64_t* words, const gpu::Stream& stream) {
  unpack_words<<<divide_up(words_in(rows), block_threads), block_threads, 0, stream.get()>>>(rows, words,
                                                                                             words_in(rows));
  gpu::check_launch("unpacking bits");
}

}  // namespace warpscope::user_code
