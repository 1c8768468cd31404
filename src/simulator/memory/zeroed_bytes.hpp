#pragma once

#include <cstddef>
#include <memory>

namespace warpscope::simulator {

// Bytes that start as zeros. A large array takes the host's memory only where it is touched.
class ZeroedBytes {
 public:
  ZeroedBytes() = default;
  // Throws std::bad_alloc.
  explicit ZeroedBytes(std::size_t count);

  [[nodiscard]] std::byte* data() const { return bytes_.get(); }

 private:
  struct Freer {
    std::size_t count;
    void operator()(std::byte* bytes) const;
  };
  std::unique_ptr<std::byte, Freer> bytes_{nullptr, Freer{0}};
};

}  // namespace warpscope::simulator
