#pragma once

#include "workloads/rays/model/sums.hpp"

namespace warpscope::rays {

// Sums a warp's rays in every wave but the first, in the basic case.
//
// A ray's path is the same at every frequency. So the warp collects the echoes of its rays' hits in shared memory, and
// from time to time turns to them with a frequency in each lane. No lane is then idle, however the paths differ in
// length. Every lane of the warp must call each function.
class Spectrum {
 public:
  // The calling warp's, in a block of `threads`. One that is not `used` takes no shared memory.
  template <bool used, int threads>
  __device__ static Spectrum of_warp() {
    __shared__ Echo echoes[threads / 32][capacity];
    return Spectrum(used ? echoes[threadIdx.x / 32] : nullptr);
  }

  // Says where later rays belong. `sums` has an entry for each of the setup's waves.
  __device__ void turn_to(const TraceSetup& setup, Sums* sums) {
    if (sums != sums_) flush();
    setup_ = &setup;
    sums_ = sums;
  }

  // Like follow() in ray.hpp, for a tube that is `side` pitches wide and counts `weight` times.
  template <class Find>
  __device__ void follow(Ray<float>& ray, int limit, Find find, float side = 1, float weight = 1) {
    Wave first = setup_->waves[0];
    first.half_tube *= side;
    for (bool goes_on = limit > 0; __any_sync(~0U, goes_on); goes_on = goes_on && ray.bounces < limit) {
      Echo echo{};
      const int face = goes_on ? find(ray.query()).face : -1;
      goes_on = face >= 0 && bounce(ray, face, *setup_, first, AtSheet::passes, &echo);
      echo.footprint.slant_1 *= side;
      echo.footprint.slant_2 *= side;
      for (float& strength : echo.strength) strength *= weight;

      const unsigned hits = __ballot_sync(~0U, goes_on);
      if (count_ + __popc(hits) > capacity) flush();
      if (goes_on) echoes_[count_ + __popc(hits & ((1U << threadIdx.x % 32) - 1))] = echo;
      count_ += __popc(hits);
    }
  }

  __device__ void flush() {
    if (count_ > 0) add_echoes(echoes_, count_, *setup_, sums_);
    count_ = 0;
  }

 private:
  static constexpr int capacity = 128;

  __device__ explicit Spectrum(Echo* echoes) : echoes_(echoes) {}

  // Each echo is rounded to fixed point on its own, so the sums do not depend on which rays share a warp. With fewer
  // waves than lanes, groups of lanes share out the echoes.
  __device__ __noinline__ static void add_echoes(const Echo* echoes, int count, const TraceSetup& setup, Sums* sums) {
    const int lane = threadIdx.x % 32;
    int across = 32;
    while (across >= 2 * (setup.wave_count - 1)) across /= 2;
    __syncwarp();
    for (int wave = 1 + lane % across; wave < setup.wave_count; wave += across) {
      const double per_metre = setup.waves[wave].per_metre;
      const float half_tube = setup.waves[wave].half_tube;
      Sums total{};
      for (int i = lane / across; i < count; i += 32 / across) {
        const Echo echo = echoes[i];
        const Complex weight = echo.footprint.in(per_metre, half_tube);
        for (int each = 0; each < channels; ++each) {
          total.part[2 * each] += to_fixed(weight.re * echo.strength[each]);
          total.part[2 * each + 1] += to_fixed(weight.im * echo.strength[each]);
        }
      }
      total.add_to(sums[wave]);
    }
    __syncwarp();
  }

  Echo* echoes_;
  int count_ = 0;
  const TraceSetup* setup_ = nullptr;
  Sums* sums_ = nullptr;
};

}  // namespace warpscope::rays
