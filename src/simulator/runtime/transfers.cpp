#include "simulator/runtime/transfers.hpp"

#include <fmt/format.h>

#include <cstring>

namespace warpscope::simulator::runtime {
namespace {

constexpr std::string_view destination = "The destination";
constexpr std::string_view source = "The source";

bool is_empty(const cudaExtent& extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

Address address_in(const cudaPitchedPtr& array, const cudaPos& at) {
  return address_of(array.ptr) + (at.z * array.ysize + at.y) * array.pitch + at.x;
}

// The region of one side, or null if it is pageable.
const Region* check_side(const Runtime& runtime, std::string_view role, const cudaPitchedPtr& array,
                         const cudaExtent& extent) {
  // In doubles, since the true size may overflow. They are exact for every size that is not absurd.
  const auto real = [](std::size_t value) { return static_cast<double>(value); };
  const double before_last_row =
      (real(extent.depth - 1) * real(array.ysize) + real(extent.height - 1)) * real(array.pitch);
  require(before_last_row < real(absurd_bytes), cudaErrorInvalidValue,
          "Its rows span more memory than any machine has.");
  const std::size_t bytes =
      extent.width + (extent.width < absurd_bytes ? static_cast<std::size_t>(before_last_row) : 0);
  return runtime.allocations.check_range(role, address_of(array.ptr), bytes);
}

// The part of a pitched array that starts at a position. A pitch or a height of 0 is allowed where none is needed.
cudaPitchedPtr part_at(std::string_view role, cudaPitchedPtr array, const cudaPos& at, const cudaExtent& extent,
                       cudaError_t pitch_error) {
  const bool needs_pitch = extent.height > 1 || extent.depth > 1;
  if ((needs_pitch || array.pitch != 0) && at.x + extent.width > array.pitch) {
    throw Failure(needs_pitch && extent.width > array.pitch ? pitch_error : cudaErrorInvalidValue,
                  fmt::format("{} has a pitch of {}, but each row needs {}. Pitches and widths are both in bytes.",
                              role, bytes_text(array.pitch), bytes_text(at.x + extent.width)));
  }
  if ((extent.depth > 1 || array.ysize != 0) && at.y + extent.height > array.ysize) {
    throw Failure(
        extent.depth > 1 && extent.height > array.ysize ? pitch_error : cudaErrorInvalidValue,
        fmt::format("{} has {} rows in a slice, but the call needs {}.", role, array.ysize, at.y + extent.height));
  }
  array.ptr = pointer_to(address_in(array, at));
  if (array.ysize == 0) array.ysize = extent.height;
  return array;
}

// A card goes by where the memory really is. It minds only that ordinary host memory is said to be on the device.
void check_direction(const Runtime& runtime, const cudaMemcpy3DParms& request, const Region* to, const Region* from) {
  const bool to_device = request.kind == cudaMemcpyHostToDevice || request.kind == cudaMemcpyDeviceToDevice;
  const bool from_device = request.kind == cudaMemcpyDeviceToHost || request.kind == cudaMemcpyDeviceToDevice;
  const bool is_to_wrong = to_device && to == nullptr;
  const bool is_from_wrong = from_device && from == nullptr;
  if (!is_to_wrong && !is_from_wrong) return;

  constexpr auto kinds = std::to_array({"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice"});
  std::string advice;
  if (const Symbol* symbol =
          runtime.modules.shadowed_at(address_of((is_to_wrong ? request.dstPtr : request.srcPtr).ptr))) {
    advice = fmt::format(" On the host, {} is only a name for the device's variable. Use cudaMemcpy{}Symbol.",
                         ptx::readable_name(symbol->name), is_to_wrong ? "To" : "From");
  } else if (to_device != from_device && (to != nullptr || from != nullptr)) {
    advice = " Either the direction or the two pointers are the wrong way round: the destination comes first.";
  }
  throw Failure(cudaErrorInvalidValue, fmt::format("{} is ordinary host memory, but the direction is cudaMemcpy{}.{}",
                                                   is_to_wrong ? destination : source, kinds.at(request.kind), advice));
}

// Whether a transfer's call returns only once it is done, by CUDA's "API synchronization behavior". Where that leaves
// it open for a call with no Async in its name, the host is taken to wait, since programs that work rely on it.
bool makes_host_wait(const Runtime& runtime, const Transfer& transfer, bool is_async) {
  const Memory to = runtime.allocations.memory_at(address_of(transfer.to.ptr));
  if (!transfer.from) return !is_async && to != Memory::device;
  const Memory from = runtime.allocations.memory_at(address_of(transfer.from->ptr));
  if (!is_async) return to != Memory::device || from != Memory::device;
  const auto is_on_host = [](Memory memory) { return memory != Memory::device && memory != Memory::managed; };
  return to == Memory::pageable || (is_on_host(to) && is_on_host(from));
}

void simulate_row(Device& device, const Transfer& transfer, const cudaPos& row, bool to_region, bool from_region) {
  const Address to = address_in(transfer.to, row);
  const Address from = transfer.from ? address_in(*transfer.from, row) : 0;
  const std::size_t bytes = transfer.extent.width;
  if (!transfer.from) {
    device.fill(to, static_cast<std::byte>(transfer.value), static_cast<std::int64_t>(bytes));
  } else if (to_region && from_region) {
    device.copy(to, from, static_cast<std::int64_t>(bytes));
  } else if (to_region) {
    device.write(to, {pointer_to(from), bytes});
  } else if (from_region) {
    device.read(from, {pointer_to(to), bytes});
  } else {
    std::memmove(pointer_to(to), pointer_to(from), bytes);
  }
}

void run(Runtime& runtime, const Transfer& transfer, std::optional<cudaStream_t> handle, const Region* to,
         const Region* from) {
  Stream& stream = runtime.streams.find(handle.value_or(nullptr));
  runtime.capture.note_transfer(transfer, to, from);
  if (!runtime.has_fault()) {
    runtime.backend->pause();
    const Work work = runtime.add_work(stream);
    runtime.early_accesses.before_work();
    runtime.device.begin(work);
    for (std::size_t z = 0; z < transfer.extent.depth; ++z) {
      for (std::size_t y = 0; y < transfer.extent.height; ++y)
        simulate_row(runtime.device, transfer, {0, y, z}, to != nullptr, from != nullptr);
    }
    for (const Finding& race : runtime.device.end()) runtime.report(race);
    runtime.early_accesses.after_work(work);
    if (to != nullptr || from != nullptr) runtime.backend->transfer(transfer, stream.handle);
  }
  if (makes_host_wait(runtime, transfer, handle.has_value())) runtime.wait_for(stream);
}

}  // namespace

void copy(Runtime& runtime, const cudaMemcpy3DParms& request, std::optional<cudaStream_t> stream) {
  require(static_cast<unsigned>(request.kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection,
          "The direction is none of the values of cudaMemcpyKind.");
  if (is_empty(request.extent)) return;
  const cudaPitchedPtr to =
      part_at(destination, request.dstPtr, request.dstPos, request.extent, cudaErrorInvalidPitchValue);
  const cudaPitchedPtr from =
      part_at(source, request.srcPtr, request.srcPos, request.extent, cudaErrorInvalidPitchValue);
  // The fault of a side that is a region comes first, since we know its size and can say more.
  const bool source_first = runtime.allocations.region_at(address_of(from.ptr)) != nullptr &&
                            runtime.allocations.region_at(address_of(to.ptr)) == nullptr;
  if (source_first) check_side(runtime, source, from, request.extent);
  const Region* const to_region = check_side(runtime, destination, to, request.extent);
  const Region* const from_region = check_side(runtime, source, from, request.extent);
  check_direction(runtime, request, to_region, from_region);
  run(runtime, {.to = to, .from = from, .extent = request.extent}, stream, to_region, from_region);
}

void fill(Runtime& runtime, const cudaPitchedPtr& to, int value, const cudaExtent& extent,
          std::optional<cudaStream_t> stream) {
  if (is_empty(extent)) return;
  cudaPitchedPtr array = to;
  if (extent.depth == 1) array.ysize = 0;
  if (extent.depth == 1 && extent.height == 1) array.pitch = 0;
  array = part_at(destination, array, {}, extent, cudaErrorInvalidValue);
  const Region* const region = check_side(runtime, destination, array, extent);
  require(region != nullptr, cudaErrorInvalidValue,
          "The destination is ordinary host memory, which only memset can fill. If it names a __device__ variable, "
          "cudaGetSymbolAddress gives that variable's address.");
  run(runtime, {.to = array, .value = value, .extent = extent}, stream, region, nullptr);
}

}  // namespace warpscope::simulator::runtime
