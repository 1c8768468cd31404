#pragma once

// Keeps each column in registers, from the load to the statistic. NVRTC compiles this file for the element type, the
// depth and the operation.
//
// A thread sorts a short column alone, with a network of exactly its length, and takes up to four neighbouring columns
// so that its loads are wide. A long column is shared among several lanes of a warp: each lane sorts its share, and
// then the lanes merge their shares by shuffles. When coalesced loads cannot fill the registers directly, the values
// pass through a tile in shared memory.

#include "workloads/stack/model/batch.hpp"

namespace warpscope::stack {

template <int bytes>
constexpr auto word_of() {
  if constexpr (bytes == 1) return static_cast<unsigned char>(0);
  if constexpr (bytes == 2) return static_cast<unsigned short>(0);
  if constexpr (bytes == 4) return Key32{};
  if constexpr (bytes == 8) return Key64{};
}

// Values of neighbouring columns, which one instruction loads or stores.
template <int bytes, int width>
struct alignas(bytes* width) Pack {
  decltype(word_of<bytes>()) words[width];
};

// The fields of TunedPlan, as constants.
template <char kind, int bytes_, int operation_, int depth_, bool along_z_, int threads_, int lanes_, int held_,
          int width_, bool staged_>
struct Plan {
  using Key = decltype(word_of<bytes_ == 8 ? 8 : 4>());
  static constexpr ElementType type() { return {static_cast<ElementType::Kind>(kind), bytes_}; }
  static constexpr Operation operation() { return {static_cast<Operation::Kind>(operation_)}; }
  static constexpr int bytes = bytes_, depth = depth_, threads = threads_, lanes = lanes_, held = held_, width = width_;
  static constexpr bool along_z = along_z_, staged = staged_;
  // The minimum number of blocks on a multiprocessor, for __launch_bounds__; 0 sets no limit. Without a limit, the
  // compiler gives a merging kernel so many registers that too few warps run at once.
  static constexpr int least_blocks = lanes > 1 && held == 64 && bytes <= 4 ? 512 / threads : 0;
};

// One thread's share of a column. Lane l of those that share the column holds the places from l × held on.
//
// Indexing an array by a variable moves it from registers to local memory. So `keys` is read in unrolled loops with
// constant indices, unless `indexed` is set.
template <class P, bool indexed = false>
struct RegisterColumn {
  using Key = typename P::Key;

  Key keys[P::held];
  static constexpr int depth = P::depth;
  ElementType type = P::type();

  __device__ static int lane() { return threadIdx.x % P::lanes; }
  __device__ static int first_place() { return lane() * P::held; }
  // The mask of the lanes that share this column. The columns of a warp may take different branches in a statistic, so
  // its shuffles must name only these lanes.
  __device__ static unsigned own_lanes() { return ~0U >> (32 - P::lanes) << (threadIdx.x % 32 - lane()); }

  __device__ Key key(int place) const {
    const int index = P::lanes == 1 ? place : place % P::held;
    Key found = 0;
    if constexpr (indexed) {
      found = keys[index];
    } else {
      UNROLLED
      for (int i = 0; i < P::held; ++i) found |= i == index ? keys[i] : 0;
    }
    if constexpr (P::lanes > 1) found = __shfl_sync(own_lanes(), found, place / P::held, P::lanes);
    return found;
  }

  template <class Term>
  __device__ auto sum(int begin, int end, Term term) const {
    decltype(term(Key{})) total = 0;
    begin -= first_place();
    end -= first_place();
    if constexpr (indexed) {
#pragma unroll 4
      for (int i = max(begin, 0); i < min(end, P::held); ++i) total += term(keys[i]);
    } else {
      UNROLLED
      for (int i = 0; i < P::held; ++i) total += i >= begin && i < end ? term(keys[i]) : 0;
    }
    UNROLLED
    for (int apart = 1; apart < P::lanes; apart *= 2) total += __shfl_xor_sync(own_lanes(), total, apart);
    return total;
  }

  // Returns the bits of the operation's result. A long share is first copied to local memory, since unrolled code would
  // spill its keys anyway and be slow to compile. Clipping goes over the keys many times, so its limit is lower.
  __device__ Key64 combined(Operation operation) const {
    if constexpr (P::held > (P::operation().clips() ? 16 : 64)) {
      RegisterColumn<P, true> copy;
      UNROLLED
      for (int i = 0; i < P::held; ++i) copy.keys[i] = keys[i];
      return combine(copy, operation);
    } else {
      return combine(*this, operation);
    }
  }

  __device__ void sort() {
    if constexpr (!P::operation().needs_order()) return;
    sort_registers(keys);
#pragma unroll 1
    for (int half = 1; half < P::lanes; half *= 2) merge(half);
  }

  // A bitonic merge of two sorted sequences, each held by `half` lanes. The first layer compares the first sequence
  // with the second one reversed.
  __device__ void merge(int half) {
    const auto keep = [](bool upper, Key own, Key other) { return upper ? max(own, other) : min(own, other); };
    UNROLLED
    for (int i = 0; i < P::held / 2; ++i) {
      Key& front = keys[i];
      Key& back = keys[P::held - 1 - i];
      const Key for_front = __shfl_xor_sync(~0U, back, 2 * half - 1);
      const Key for_back = __shfl_xor_sync(~0U, front, 2 * half - 1);
      front = keep(lane() & half, front, for_front);
      back = keep(lane() & half, back, for_back);
    }
#pragma unroll 1
    for (int apart = half / 2; apart > 0; apart /= 2) {
      UNROLLED
      for (int i = 0; i < P::held; ++i) keys[i] = keep(lane() & apart, keys[i], __shfl_xor_sync(~0U, keys[i], apart));
    }
    merge_own<P::held / 2>();
  }

  // The last layers of a merge, which compare keys within one thread.
  template <int apart>
  __device__ void merge_own() {
    if constexpr (P::lanes > 1 && apart > 0) {
      UNROLLED
      for (int i = 0; i < P::held / 2; ++i) put_in_order(keys[i + (i & -apart)], keys[i + (i & -apart) + apart]);
      merge_own<apart / 2>();
    }
  }
};

// Whether place `z` holds a value rather than padding. If the column needs no padding, this is true at compile time.
template <class P>
__device__ constexpr bool is_real_place(int z) {
  return P::lanes * P::held == P::depth || z < P::depth;
}

template <class P>
__device__ void sort_directly(const Batch& batch) {
  using Values = Pack<P::bytes, P::width>;
  using Key = typename P::Key;
  const Index column = (Index{blockIdx.x} * P::threads + threadIdx.x) / P::lanes * P::width;
  // Threads beyond the last column repeat the work of the first column, since a merge's shuffles need the whole warp.
  const bool wanted = column < batch.count;
  const int first_place = RegisterColumn<P>::first_place();
  const Index stride = batch.layout.stride / P::width;
  const Index start = batch.start(wanted ? column : 0) / P::width + first_place * stride;

  RegisterColumn<P> columns[P::width];
  const Values* input = static_cast<const Values*>(batch.input) + start;
  UNROLLED
  for (int i = 0; i < P::held; ++i, input += stride) {
    const bool real = is_real_place<P>(first_place + i);
    const Values values = real ? *input : Values{};
    UNROLLED
    for (int x = 0; x < P::width; ++x)
      columns[x].keys[i] = real ? to_key<Key>(batch.type, values.words[x]) : padding<Key>;
  }
  UNROLLED
  for (int x = 0; x < P::width; ++x) columns[x].sort();
  if (!wanted) return;

  if constexpr (P::operation().sorts()) {
    Values* result = static_cast<Values*>(batch.result) + start;
    UNROLLED
    for (int i = 0; i < P::held; ++i, result += stride) {
      Values values;
      UNROLLED
      for (int x = 0; x < P::width; ++x) values.words[x] = to_bits(batch.type, columns[x].keys[i]);
      if (is_real_place<P>(first_place + i)) *result = values;
    }
  } else {
    using Results = Pack<P::operation().result_type(P::type()).bytes, P::width>;
    Results results;
    UNROLLED
    for (int x = 0; x < P::width; ++x) results.words[x] = columns[x].combined(batch.operation);
    if (first_place == 0) static_cast<Results*>(batch.result)[(batch.first + column) / P::width] = results;
  }
}

// The staging buffer in shared memory, with a row for each thread. A block's registers hold more than its shared memory
// does, so a row has room for only `length` of the thread's keys at a time.
template <class P>
struct Tile {
  static constexpr int columns = P::threads / P::lanes;
  static constexpr int most = (32 << 10) / P::threads / sizeof(typename P::Key);
  static constexpr int length = P::held < most ? P::held : most;
  static constexpr int pitch = length | 1;
  static constexpr int skew = columns < 32 ? 32 / columns : 1;  // shifts each warp's rows to other banks

  typename P::Key keys[P::threads * pitch + P::threads / 32 * skew];

  __device__ auto& at(unsigned thread, unsigned i) { return keys[thread * pitch + thread / 32 * skew + i]; }

  // Calls visit(key in the tile, its column's start, z, whether that value exists) for the next `length` keys of each
  // thread, from key `done` on. The keys are visited in the order of global memory, so that the accesses coalesce.
  template <class Visit>
  __device__ void walk(const Batch& batch, Index first, int done, Visit visit) {
    // The thread's index is read with volatile asm on each call. Otherwise the compiler would keep all the addresses
    // that it computed for the loads in registers, to use them again for the stores.
    unsigned thread;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    __builtin_assume(thread < P::threads);
    const unsigned present = min(Index{columns}, batch.count - first);
    const Index start = batch.start(first + (P::along_z ? 0 : thread % columns));
    UNROLLED
    for (unsigned turn = 0; turn < length; ++turn) {
      const unsigned slot = P::along_z ? turn * P::threads + thread : turn * P::lanes + thread / columns;
      const unsigned column = P::along_z ? slot / length / P::lanes : thread % columns;
      const unsigned lane = slot / length % P::lanes;
      const unsigned i = done + slot % length;
      const unsigned z = lane * P::held + i;
      visit(at(column * P::lanes + lane, slot % length), P::along_z ? start + column * P::depth : start, z,
            column < present && i < P::held && is_real_place<P>(z));
    }
  }
};

template <class P>
__device__ void sort_through_tile(const Batch& batch) {
  using Key = typename P::Key;
  constexpr int length = Tile<P>::length;
  __shared__ Tile<P> tile;
  const Index first = Index{blockIdx.x} * Tile<P>::columns;

  RegisterColumn<P> own;
  UNROLLED
  for (int done = 0; done < P::held; done += length) {
    tile.walk(batch, first, done,
              [&](Key& key, Index start, int z, bool real) { key = real ? batch.load<Key>(start, z) : padding<Key>; });
    __syncthreads();
    UNROLLED
    for (int i = 0; i < length; ++i) {
      if (done + i < P::held) own.keys[done + i] = tile.at(threadIdx.x, i);
    }
    __syncthreads();
  }
  own.sort();

  if constexpr (P::operation().sorts()) {
    UNROLLED
    for (int done = 0; done < P::held; done += length) {
      UNROLLED
      for (int i = 0; i < length; ++i) {
        if (done + i < P::held) tile.at(threadIdx.x, i) = own.keys[done + i];
      }
      __syncthreads();
      tile.walk(batch, first, done, [&](Key key, Index start, int z, bool real) {
        if (real) batch.store(start, z, key);
      });
      __syncthreads();
    }
  } else if (const Index column = first + threadIdx.x / P::lanes; column < batch.count) {
    const Key64 bits = own.combined(batch.operation);
    if (own.lane() == 0) store_bits(batch.result, batch.operation.result_type(batch.type), batch.first + column, bits);
  }
}

template <class P>
__global__ void __launch_bounds__(P::threads, P::least_blocks) sort_in_registers(Batch batch) {
  // The batch has these values already. Assigning them as constants lets the compiler remove every branch on them.
  batch.type = P::type();
  batch.layout.depth = P::depth;
  batch.operation.kind = P::operation().kind;
  if constexpr (P::along_z) batch.layout.stride = 1;

  if constexpr (P::staged) {
    sort_through_tile<P>(batch);
  } else {
    sort_directly<P>(batch);
  }
}

}  // namespace warpscope::stack
