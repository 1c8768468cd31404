#include "simulator/memory/zeroed_bytes.hpp"

#include <sys/mman.h>

#include <new>

namespace warpscope::simulator {
namespace {

// Small arrays come from the heap, since a process may have only so many mappings.
constexpr std::size_t smallest_mapping = 1 << 20;

}  // namespace

ZeroedBytes::ZeroedBytes(std::size_t count) {
  void* bytes = count < smallest_mapping
                    ? new std::byte[count]()
                    : mmap(nullptr, count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes == MAP_FAILED) throw std::bad_alloc();
  bytes_ = {static_cast<std::byte*>(bytes), Freer{count}};
}

void ZeroedBytes::Freer::operator()(std::byte* bytes) const {
  if (count < smallest_mapping) {
    delete[] bytes;
  } else {
    munmap(bytes, count);
  }
}

}  // namespace warpscope::simulator
